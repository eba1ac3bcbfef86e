"""Web fetch and web search for AI agents."""

__version__ = "0.3.0"
