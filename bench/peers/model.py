"""A whole language model in PyTorch, with its activation swapped for elemtune's."""

import importlib
import random
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from statistics import median, quantiles
from typing import Any

from .in_python import package
from .machine import Machine
from .options import Options, UsageError, choose
from .results import OURS, Cases

torch: Any = importlib.import_module("torch")

MODEL = "distilbert/distilgpt2"
DTYPES = {"bf16": ("bf16", torch.bfloat16), "f32": ("f32", torch.float32)}
TOKENS = 128
SECONDS_A_TASK = 20  # a slow task gets fewer rounds, but at least these:
FEWEST_ROUNDS = 9
TEXT = "The tide comes in twice a day, and the boats that lay on the mud begin to float again. "

Activation = Callable[[Any], Any]


def _tasks(model: Any, tokens: Any) -> dict[str, Callable[[], Any]]:
    """Each gives the logits."""

    def infer(tokens: Any) -> Any:
        with torch.inference_mode():
            return model(tokens).logits

    def train() -> Any:
        model.zero_grad()
        output = model(tokens, labels=tokens)
        output.loss.backward()
        return output.logits.detach()

    return {
        "1 token": partial(infer, tokens[:, :1]),
        f"{TOKENS} tokens": partial(infer, tokens),
        f"{TOKENS} tokens and their gradients": train,
    }


def _swap(model: Any, activation: Activation) -> None:
    for block in model.transformer.h:
        del block.mlp.act  # a submodule could only be replaced by another
        block.mlp.act = activation


def _check_agreement(name: str, found: Any, expected: Any) -> None:
    error = (found.double() - expected.double()).norm() / expected.double().norm()
    if not error < 32 * torch.finfo(found.dtype).eps:
        raise UsageError(f"the logits of {name} and of elemtune differ by {error:.1e}")


def _samples(
    model: Any, task: Callable[[], Any], activations: dict[str, Activation], rounds: int
) -> dict[str, list[float]]:
    def run(name: str) -> tuple[float, Any]:
        _swap(model, activations[name])
        start = time.thread_time()
        logits = task()
        return time.thread_time() - start, logits

    _, ours = run(OURS)
    round_seconds = 0.0
    for name in activations:
        seconds, logits = run(name)
        _check_agreement(name, logits, ours)
        round_seconds += seconds
    samples: dict[str, list[float]] = {name: [] for name in activations}
    for _ in range(max(min(rounds, int(SECONDS_A_TASK / round_seconds)), FEWEST_ROUNDS)):
        for name in random.sample(list(activations), len(activations)):
            samples[name].append(run(name)[0])
    return samples


def _gains(title: str, samples: dict[str, list[float]]) -> dict[str, float]:
    ours, gains = samples.pop(OURS), {}
    print(f"{title}: {median(ours) * 1e3:.1f} ms, {len(ours)} rounds", file=sys.stderr)
    for name, theirs in samples.items():
        low, gains[name], high = quantiles(a / b for a, b in zip(theirs, ours, strict=True))
        print(f"  {name}: {gains[name]:.3f} (quartiles {low:.3f}, {high:.3f})", file=sys.stderr)
    return gains


def _costs(elemtune: Any) -> str:
    plain, tracked = torch.ones(10), torch.ones(10, requires_grad=True)
    timers = [
        timeit.Timer(partial(sin, x), timer=time.thread_time)
        for sin in (elemtune.sin, torch.sin)
        for x in (plain, tracked)
    ]
    rounds = [[timer.timeit(100) / 100 for timer in timers] for _ in range(50)]
    us = [min(seconds) * 1e6 for seconds in zip(*rounds, strict=True)]
    return (
        f"On 10 elements elemtune.sin takes {us[0]:.1f} us, or {us[1]:.1f} us if the tensor is"
        f" tracked; torch.sin takes {us[2]:.1f} and {us[3]:.1f} us."
    )


def race(options: Options) -> Cases:
    elemtune, transformers = package(options), importlib.import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    tokens = tokenizer(TEXT * 10, return_tensors="pt").input_ids[:, :TOKENS]
    ratios = {}
    for name, dtype in choose(options.dtype, DTYPES, "--dtype"):
        model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype).eval()
        activations = {
            OURS: partial(elemtune.gelu_tanh, tier=options.tier),
            "as published": model.transformer.h[0].mlp.act,
            "PyTorch's fused gelu": partial(torch.nn.functional.gelu, approximate="tanh"),
        }
        ratios[name] = {
            title: _gains(f"{name}, {title}", _samples(model, task, activations, options.rounds))
            for title, task in _tasks(model, tokens).items()
        }
    machine = Machine.detect(options.avx2)
    method = (
        f"{MODEL} on {machine.name}, one thread; PyTorch {torch.__version__}, Transformers"
        f" {transformers.__version__}. Each figure is the whole model's time with that activation"
        " over its time with elemtune.gelu_tanh: the median over rounds, in each of which all take"
        f" a turn in random order. Times are the thread's CPU time. {_costs(elemtune)}"
    )
    return Cases(method, {machine.isa: ratios})
