#!/usr/bin/env python3
"""Trains the encoder and the network of `mantic docs` together. It needs PyTorch and safetensors, and wants a GPU."""

import argparse
import time
from pathlib import Path

import torch
from network import Model, Size
from torch import Tensor
from workbook import ORIGINS, Workbook

EXAMPLES_A_BATCH = 192

# Wordings are left out in runs of this many, since neighbours say the same of one class.
RUN = 40


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("lessons", type=Path, help="what `mantic train --lessons` wrote")
    parser.add_argument("base", type=Path, help="the folder of the base model")
    parser.add_argument("output", type=Path, help="for `mantic train --tuned`")
    parser.add_argument("--layers", type=int, default=4, help="of the encoder's, how many to keep")
    parser.add_argument("--rank", type=int, default=32, help="of the change to each of its matrices")
    parser.add_argument("--width", type=int, default=128, help="of the network, a multiple of 16")
    parser.add_argument("--depth", type=int, default=3, help="the layers of the network")
    parser.add_argument("--passes", type=int, default=14)
    parser.add_argument("--rate", type=float, default=0.003, help="the network's greatest learning rate")
    parser.add_argument("--encoder-rate", type=float, default=0.001, help="the encoder's; 0 keeps it as it is")
    parser.add_argument("--without", choices=ORIGINS, action="append", default=[], help="leave these examples out")
    parser.add_argument("--spare", type=int, metavar="N", help="leave out one in N of the wordings, to score them")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def train(model: Model, workbook: Workbook, examples: Tensor, options: argparse.Namespace, device: str) -> None:
    matrices = [weight for name, weight in model.network.items() if name != "features"]
    groups = [{"params": [model.network["features"]]}, {"params": list(model.tuning.values())}]
    optimizers = [
        torch.optim.Muon(matrices, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.1, fused=True),
    ]
    rates = [options.rate, options.rate, options.encoder_rate]
    weights = [*model.network.values(), *model.tuning.values()]
    model.is_training, start = True, time.monotonic()
    for number in range(options.passes):
        batches, total = workbook.shuffled(examples, EXAMPLES_A_BATCH), torch.zeros((), device=device)
        for at, own in enumerate(batches):
            done = (number + (at + 0.5) / len(batches)) / options.passes
            for group, rate in zip((it for one in optimizers for it in one.param_groups), rates, strict=True):
                group["lr"] = rate * min(done / 0.05, (1 - done) / 0.95)
            batch = workbook.batch(own, torch.randint(2, own.shape)).to(device)
            right = model.logarithms(batch).gather(2, batch.answers[..., None])[..., 0]
            loss = -((right * batch.is_step).sum(1) * batch.weights).sum() / EXAMPLES_A_BATCH
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            total += loss.detach()
        print(f"pass {number + 1}: loss {total / len(batches):.3f}, {time.monotonic() - start:.0f} s", flush=True)
    model.is_training = False


def score(model: Model, workbook: Workbook, examples: Tensor, device: str) -> str:
    """Each choice is made after the label's own tokens, and only the label's spelling counts as right."""
    counts = torch.zeros(3, device=device)
    for own in examples.split(EXAMPLES_A_BATCH):
        batch = workbook.batch(own, torch.zeros_like(own)).to(device)
        with torch.no_grad():
            chosen = model.logarithms(batch).argmax(2)
        has_oracle = batch.answers[:, 0] == 1
        is_right = ((chosen == batch.answers) | ~batch.is_step).all(1)
        counts += torch.stack([is_right & has_oracle, has_oracle, (chosen[:, 0] == 1) & ~has_oracle]).sum(1)
    right, labelled, invented = counts.long().tolist()
    return f"{right} of {labelled} oracles ({right / (labelled or 1):.1%}), and {invented} for tags that have none"


def main() -> None:
    options, device = arguments(), "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("high")
    workbook = Workbook(options.lessons)
    model = Model(options.base, workbook, Size(options.layers, options.rank, options.width, options.depth), device)
    numbers = torch.arange(len(workbook.origins))
    is_spare = workbook.is_of("wording") & (numbers // RUN % (options.spare or 1) == 0) & bool(options.spare)
    is_unused = workbook.is_left_out | is_spare
    for origin in options.without:
        is_unused |= workbook.is_of(origin)

    train(model, workbook, numbers[~is_unused], options, device)
    model.save(options.output)
    is_label = workbook.is_left_out & workbook.is_of("label")
    groups = {"labels": is_label, "postconditions among them": is_label & (workbook.tasks == 1), "wordings": is_spare}
    for name, is_in in groups.items():
        if is_in.any():
            print(f"Held-out {name}: {score(model, workbook, numbers[is_in], device)}")


if __name__ == "__main__":
    main()
