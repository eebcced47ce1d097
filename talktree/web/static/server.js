// Calls to the page's own routes.

/** A failure with a line that is meant for the visitor. */
export class Refusal extends Error {}

const UNREACHABLE = "Talktree isn't answering. Check that it is running.";

function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one]));
  return `page/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

function refusal(status, text) {
  if (status === 401) location.reload();
  return new Refusal(text.startsWith("{") ? JSON.parse(text).detail : `The server failed with error ${status}.`);
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Refusal(UNREACHABLE)));
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export const fetchFile = (path, query) => request(address(path, query));

export const get = async (path, query) => (await fetchFile(path, query)).json();

export async function send(method, path, body) {
  const headers = { "content-type": "application/json" };
  return (await request(address(path), { method, headers, body: JSON.stringify(body) })).json();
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
