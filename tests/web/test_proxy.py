"""A shared page behind nginx with HTTPS, set up as docs/sharing.md says."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import threading
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from talktree.results import Text
from tests.web.site import PATIENCE, answered, load, send, wait_until

PASSWORD = "a long phrase"
SAMPLE = files("talktree.sample")


@pytest.fixture
def proxy(start, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("This test needs nginx and openssl.")
    site = start(password=PASSWORD)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{certify} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    manual = (Path(__file__).parents[2] / "docs/sharing.md").read_text(encoding="utf-8")
    server = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for theirs, ours in {":7860": f":{site.port}", " 443 ": f" 127.0.0.1:{port} ", "/etc/talktree/": ""}.items():
        server = server.replace(theirs, ours)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {server} }}"
    (tmp_path / "nginx.conf").write_text(settings)
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(lambda: (tmp_path / "pid").exists())
            trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
            url = f"https://127.0.0.1:{port}"

            def client(address="127.0.0.1", **options):
                transport = httpx.HTTPTransport(verify=trust, local_address=address)
                return httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=PATIENCE, **options)

            yield SimpleNamespace(url=url, app=site.app, client=client)
        finally:
            process.terminate()


def sign_in(page):
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    return load(page)


def test_signing_in_uploading_streaming_and_signing_out(proxy, visit, monkeypatch, tmp_path):
    page = sign_in(visit(proxy, ready=False, ignore_https_errors=True))
    cookies = page.context.cookies()
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in cookies] == [(True, True)] * 2

    sound = tmp_path / "meeting.mp3"
    sound.write_bytes((SAMPLE / "meeting.mp3").read_bytes() + bytes(2**20))  # More than nginx takes by default.
    page.locator("#files").set_input_files([SAMPLE / "meeting.vtt", sound])
    expect(page.locator("#intro-title")).to_contain_text("Harbor Bikes")
    media = f"{proxy.url}/page/recordings/{proxy.app.recordings()[0].id}/media"
    assert page.request.get(media, headers={"range": "bytes=0-9"}).status == 206

    stream, seen = proxy.app.stream, threading.Event()

    def pausing(*given, **more):
        yield Text("So far, so good.")
        seen.wait(2 * PATIENCE)
        yield from stream(*given, **more)

    monkeypatch.setattr(proxy.app, "stream", pausing)
    send(page, "Who is speaking?")
    expect(page.locator("#messages")).to_contain_text("So far, so good.")
    seen.set()
    expect(answered(page)).to_contain_text("Maria")

    earlier = proxy.client(cookies={cookie["name"]: cookie["value"] for cookie in cookies})
    assert len(earlier.get("/page/conversations").json()) == 1
    page.get_by_role("button", name="Sign out").click()
    page.locator("#confirm-yes").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert earlier.get("/page/conversations").status_code == 401
    assert sign_in(page).request.get(f"{proxy.url}/page/conversations").json() == []


def test_one_persons_wrong_passwords_lock_out_no_one_else(proxy):
    def tries(client, password, **headers):
        return client.post("/login", data={"password": password}, headers=headers).status_code

    guesser, colleague = proxy.client(), proxy.client()
    for browser in (guesser, colleague):
        assert browser.get("/?recording=a&t=5", follow_redirects=True).url == f"{proxy.url}/login?recording=a&t=5"
    assert [tries(guesser, n) for n in range(11)] == [401] * 10 + [429]
    back = colleague.post("/login?recording=a&t=5", data={"password": PASSWORD}, headers={"accept": "text/html"})
    assert back.headers["location"] == "./?recording=a&t=5"

    # New cookies and claims of other addresses buy no more than the address's tries.
    claims = ({"cookie": f"talktree_visitor={n}", "x-forwarded-for": f"192.0.2.{n}"} for n in range(51))
    assert [tries(guesser, "wrong", **claim) for claim in claims] == [401] * 50 + [429]
    assert colleague.get("/page/recordings").is_success
    assert tries(proxy.client("127.0.0.2"), PASSWORD) == 200
