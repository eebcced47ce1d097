"""The graph: plan and call tools, answer, find quotes, offer related questions."""

from dataclasses import replace
from functools import cache
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from talktree.agent.calling import make_call
from talktree.agent.composing import compose
from talktree.agent.context import Context
from talktree.agent.related import related_questions
from talktree.agent.rules.plan import plan_of
from talktree.agent.state import State
from talktree.results import Quotes, Step

STEP_LIMIT = 3
"""After this many rounds of tool calls, it answers from what it has."""


def plan(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    if "plan" not in state:
        state = state | State(plan=plan_of(state["question"], context.workspace), rounds=0, results=[])
    return state | State(calls=context.mind.plan(state, context) if state["rounds"] < STEP_LIMIT else [])


def tools(state: State, runtime: Runtime[Context]) -> State:
    results = list(state["results"])
    for call in state["calls"]:
        runtime.context.emit(Step(call.tool, call.described()))
        results.append(make_call(call, state["question"], state["plan"].where, runtime.context.workspace))
    return State(results=results, rounds=state["rounds"] + 1)


def answer(state: State, runtime: Runtime[Context]) -> State:
    return State(draft=runtime.context.mind.answer(state, runtime.context))


def quote(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    cited = compose(context.workspace.library, context.mind.quote(state["draft"], context))
    context.emit(Quotes(cited.quotes))
    return State(answer=cited)


def related(state: State, runtime: Runtime[Context]) -> State:
    offers = list(state["results"][-1].evidence.offers)
    found = offers or related_questions(runtime.context.workspace, state["question"], state["answer"])
    return State(answer=replace(state["answer"], related=found))


def after_plan(state: State) -> Literal["tools", "answer"]:
    return "tools" if state["calls"] else "answer"


@cache
def graph() -> CompiledStateGraph[State, Context, State, State]:
    builder = StateGraph(State, context_schema=Context)
    builder.add_node(plan).add_node(tools).add_sequence([answer, quote, related])
    builder.add_edge(START, "plan").add_conditional_edges("plan", after_plan)
    builder.add_edge("tools", "plan").add_edge("related", END)
    return builder.compile()
