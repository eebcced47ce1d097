"""The command that serves MCP."""

from talktree.cli.usage.options import Commands

COMMANDS: Commands = {"mcp": ("mcp.serve", "let an assistant read the library, over MCP on standard input", [])}
