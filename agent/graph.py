"""The graph: plan and call tools, answer, find quotes, offer related questions."""

from dataclasses import replace
from functools import cache
from typing import Literal

from langchain_core.messages import AIMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode
from langgraph.runtime import Runtime

from talktree.agent.citations import with_citations
from talktree.agent.related import related_questions
from talktree.agent.state import Context, State, tool_results
from talktree.results import Quotes
from talktree.tools.catalog import TOOLS

STEP_LIMIT = 5
"""After this many rounds of tool calls, it answers from what it has."""


def plan(state: State, runtime: Runtime[Context]) -> State:
    rounds = sum(isinstance(message, AIMessage) for message in state["messages"])
    return State(messages=[runtime.context.backend.plan(state["messages"]) if rounds < STEP_LIMIT else AIMessage("")])


def after_plan(state: State) -> Literal["tools", "answer"]:
    return "tools" if getattr(state["messages"][-1], "tool_calls", None) else "answer"


def answer(state: State, runtime: Runtime[Context]) -> State:
    return State(draft=runtime.context.backend.answer(state["messages"]))


def quote(state: State, runtime: Runtime[Context]) -> State:
    backend = runtime.context.backend
    cited = with_citations(backend.workspace.library, backend.quote(state["draft"]))
    backend.workspace.emit(Quotes(cited.quotes))
    return State(answer=cited)


def related(state: State, runtime: Runtime[Context]) -> State:
    found = [result.evidence for result in tool_results(state["messages"])]
    offers = list(found[-1].offers) if found and not state["draft"].markdown else []
    questions = offers or related_questions(runtime.context.backend.workspace, state["answer"])
    proposals = [proposal for evidence in found for proposal in evidence.proposals]
    return State(answer=replace(state["answer"], related=questions, proposals=proposals))


@cache
def graph() -> CompiledStateGraph[State, Context, State, State]:
    builder = StateGraph(State, context_schema=Context)
    builder.add_node(plan).add_node("tools", ToolNode([tool.for_langchain() for tool in TOOLS.values()]))
    builder.add_sequence([answer, quote, related])
    builder.add_edge(START, "plan").add_conditional_edges("plan", after_plan)
    builder.add_edge("tools", "plan").add_edge("related", END)
    return builder.compile()
