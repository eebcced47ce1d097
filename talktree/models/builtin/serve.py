"""The child process: it fetches the model, and serves it on loopback until its standard input closes.

It reads one line of JSON with its settings, and writes a line of JSON for each change of its state. So the key stays
off the command line, and the process can't outlive its parent.
"""

import _thread
import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from talktree.errors import ModelError
from talktree.models.builtin.weights import PUBLISHED, chat_template, check_memory, fetch_gguf, model_name
from talktree.models.hub import download_progress

_CPU_BATCH, _GPU_BATCH = 64, 512
"""llama.cpp notices a dropped connection only between batches, so a batch should take a second or two."""
_CLEAN_UP_SECONDS = 2


def _tell(**state: object) -> None:
    print(json.dumps(state), flush=True)


def _progress(stage: str, share: float) -> None:
    _tell(stage=stage, share=share)


def _leave_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    _thread.interrupt_main()  # This lets a download delete its partial file.
    time.sleep(_CLEAN_UP_SECONDS)
    os._exit(0)


def _threads() -> int:
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, max(psutil.cpu_count(logical=False) or allowed, 2), 16)


def _start_server(path: Path, key: str, context: int) -> Any:
    import xllamacpp

    devices = xllamacpp.ggml_backend_dev_type
    gpus = (devices.GGML_BACKEND_DEVICE_TYPE_GPU, devices.GGML_BACKEND_DEVICE_TYPE_IGPU)
    on_gpu = any(device["type"] in gpus for device in xllamacpp.get_device_info())
    params = xllamacpp.CommonParams()  # By default every layer goes to the GPU, if there is one.
    params.model.path = str(path)
    if path.name == PUBLISHED[1]:
        params.chat_template = chat_template(reasons=True)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.n_ctx, params.n_parallel, params.cache_ram_mib = context, 1, 0
    params.n_batch = params.n_ubatch = _GPU_BATCH if on_gpu else _CPU_BATCH
    # The processor works on a repacked copy of the weights, so mapping the file too would hold them twice.
    if not on_gpu:
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.enable_reasoning, params.verbosity = 0, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise ModelError(f"llama.cpp couldn't load {path}. Check that it is a whole GGUF chat model.") from error


def main() -> None:
    given = json.loads(sys.stdin.readline())
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    source = given["source"]
    try:
        check_memory(source)
        with download_progress(_progress):
            path = fetch_gguf(source, _progress)
        check_memory(source)
        _tell(stage=f"Loading {model_name(source)}", share=None)
        server = _start_server(path, given["key"], given["context"])
        _tell(url=f"{server.listening_address}/v1")
        while True:
            time.sleep(0.2)
    except (ModelError, OSError) as error:
        _tell(error=str(error))
    except KeyboardInterrupt:
        os._exit(0)


if __name__ == "__main__":
    main()
