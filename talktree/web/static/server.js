// Calls to the page's own routes.

/** A failure with a line that is meant for the visitor. */
export class Refusal extends Error {}

/** The network or the server is down, so the same call may work later. */
export class Unreachable extends Refusal {
  constructor() {
    super("Talktree isn't answering. Check that it is running, and try again.");
  }
}

/** What a proxy replies while the server behind it restarts. */
const GATEWAY_ERRORS = [502, 503, 504];
const RETRY_MS = 1000;

/** Fires "down" and "up" as the server goes and returns, and "sent" after a call that may have changed something. */
export const connection = Object.assign(new EventTarget(), { isUp: true });

function setConnection(isUp) {
  if (connection.isUp === isUp) return;
  connection.isUp = isUp;
  connection.dispatchEvent(new Event(isUp ? "up" : "down"));
}

function unreachable(cause) {
  if (cause?.name === "AbortError") throw cause;
  setConnection(false);
  throw new Unreachable();
}

function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one]));
  return `page/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

function refusal(status, text) {
  if (status === 401) location.reload(); // The server then shows the sign-in form, which leads back to this address.
  const reason = text.startsWith("{") ? JSON.parse(text).detail : `The server failed with error ${status}.`;
  return Object.assign(new Refusal(reason), { status });
}

async function request(url, options) {
  const response = await fetch(url, options).catch(unreachable);
  if (GATEWAY_ERRORS.includes(response.status)) unreachable();
  setConnection(true);
  if (!response.ok) throw refusal(response.status, await response.text().catch(unreachable));
  return response;
}

const withJson = (method, body) => ({ method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

export const fetchFile = (path, query) => request(address(path, query));

export const get = async (path, query) => (await fetchFile(path, query)).json().catch(unreachable);

export async function send(method, path, body) {
  const reply = await (await request(address(path), withJson(method, body))).json().catch(unreachable);
  connection.dispatchEvent(new Event("sent"));
  return reply;
}

/** Repeat `call` for as long as the server can't be reached. It must be safe to repeat. */
export async function retrying(call) {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Send pairs of a name and a file as one upload, and return its id. */
export async function upload(files, progress, signal) {
  const id = await send("POST", "uploads");
  const total = files.reduce((sum, [, file]) => sum + file.size, 1);
  let sent = 0;
  try {
    for (const [name, file] of files) {
      signal.throwIfAborted();
      await put(address(`uploads/${id}`, { name }), file, (bytes) => progress((sent + bytes) / total), signal);
      sent += file.size;
    }
    signal.throwIfAborted();
  } catch (error) {
    await send("DELETE", `uploads/${id}`);
    throw error;
  }
  return id;
}

// `fetch` reports no progress.
function put(url, file, progress, signal) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("PUT", url);
    call.upload.onprogress = (event) => progress(event.loaded);
    call.onload = () => (call.status === 200 ? resolve() : reject(refusal(call.status, call.responseText)));
    call.onerror = call.onabort = () => reject(new Refusal(`${file.name} didn't arrive. Try again.`));
    signal.onabort = () => call.abort();
    call.send(file);
  });
}
