"""The official MCP client against both transports."""

import asyncio
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from talktree.mcp import pages
from talktree.mcp.server import create_server

NAMES = {"list", "search", "read", "chapters", "summary", "minutes", "speakers"}


def run(coroutine):
    """In a thread, because Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def use(client, address):
    async with client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} >= NAMES
        assert all(tool.annotations.read_only_hint for tool in tools)
        found = await text_of(client, "search", query="budget")
        assert re.search(rf"\[1\] [\w ]+, \[\d+:\d\d\]\({re.escape(address)}/\?recording=\w+&t=\d+\) in “", found)
        assert f"]({address}/?recording=" in await text_of(client, "chapters")
        for name in NAMES - {"search", "chapters"}:
            assert await text_of(client, name)
        for name, arguments in (("search", {}), ("read", {"page": 99}), ("read", {"page": "x"}), ("propose_edit", {})):
            assert (await client.call_tool(name, arguments)).is_error


def test_stdio_with_the_older_handshake(app, sample):
    command = ["-c", "from talktree.cli import main; main()", "mcp", "--port", "7999"]
    child = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    run(use(Client(child, mode="legacy"), "http://127.0.0.1:7999"))


@pytest.fixture
def sample(app):
    return app.add_sample()


def test_http_needs_the_password(start, sample):
    site = start(password="open sesame")
    assert site.client().post("/mcp", json={}).status_code == 401
    http = httpx2.AsyncClient(headers={"Authorization": "Bearer open sesame"}, trust_env=False, timeout=120)
    run(use(Client(streamable_http_client(f"{site.url}/mcp", http_client=http)), site.url))


def test_http_refuses_other_hosts_and_sites(site):
    for headers in ({"host": "elsewhere.example"}, {"origin": "http://elsewhere.example"}):
        assert site.client().post("/mcp", json={}, headers=headers).status_code == 403


def test_the_pages_of_read_hold_the_whole_transcript(app, sample, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_CHARACTERS", 6000)

    async def read():
        async with Client(create_server(app, "http://site")) as client:
            texts = [await text_of(client, "read")]
            while "Call again" in texts[-1]:
                texts.append(await text_of(client, "read", page=len(texts) + 1))
            return texts

    texts = run(read())
    assert len(texts) > 1 and max(map(len, texts)) < 6200
    said = " ".join(re.findall(r"^\[\d+\] .*?”: (.*)$", "\n".join(texts), re.MULTILINE))
    assert said.split() == " ".join(line.text for line in app.lines(sample.id)).split()
