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
/** Where the server replies every few seconds, a longer silence means that the connection is dead. */
export const SILENCE_MS = 20_000;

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
  if (status === 401) {
    sessionStorage.clear(); // Someone else may sign in next.
    location.reload(); // The server then shows the sign-in form, which leads back to this address.
  }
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

export const fetchFile = (path, query, signal) => request(address(path, query), { signal });

export const get = async (path, query, signal) => (await fetchFile(path, query, signal)).json().catch(unreachable);

export async function send(method, path, body, signal) {
  const reply = await (await request(address(path), { ...withJson(method, body), signal })).json().catch(unreachable);
  connection.dispatchEvent(new Event("sent"));
  return reply;
}

/** Resolves to null if what `reply` asked for doesn't exist. */
export const orNull = (reply) => reply.catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** Post `body`, and yield each line of the reply as JSON, up to `{ end: true }`. */
export async function* stream(path, body, signal) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(new Unreachable()), SILENCE_MS);
  let timer = watch();
  try {
    const response = await request(address(path), { ...withJson("POST", body), signal: AbortSignal.any([signal, silence.signal]) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { value, done } = await reader.read().catch(unreachable);
      if (done) unreachable();
      clearTimeout(timer);
      timer = watch();
      const lines = (rest + value).split("\n");
      rest = lines.pop();
      for (const frame of lines.map((line) => JSON.parse(line))) {
        signal.throwIfAborted();
        if (frame.end) return;
        yield frame;
      }
    }
  } finally {
    clearTimeout(timer);
  }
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
