"""The arithmetic of crates/transformer, on padded batches and with gradients for the encoder."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from workbook import Batch, Workbook

# As in network.rs and bags.rs.
HEAD_WIDTH, SLOPES, ASIDE, ROLES, BAG_DROPOUT = 16, [1.0, 0.4, 0.15, 0.0], 3.0, 5, 0.2

KINDS_OF_TEXT = 4
DROPOUT = 0.1
NEVER = -1e4
MATRICES = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
MATRICES += ["intermediate.dense", "output.dense"]


@dataclass
class Size:
    layers: int
    rank: int
    width: int
    depth: int


def normalized(rows: Tensor) -> Tensor:
    return functional.layer_norm(rows.float(), rows.shape[-1:], eps=1e-9)


def attended(queries: Tensor, keys: Tensor, values: Tensor, heads: int, bias: Tensor) -> Tensor:
    queries, keys, values = (rows.unflatten(2, (heads, -1)).transpose(1, 2) for rows in (queries, keys, values))
    shares = (queries @ keys.mT / queries.shape[-1] ** 0.5 + bias).softmax(-1)
    return (shares @ values).transpose(1, 2).flatten(2)


class Model:
    def __init__(self, base: Path, workbook: Workbook, size: Size, device: str) -> None:
        self.size, self.features, self.is_training = size, workbook.features, False
        self.heads = json.loads((base / "config.json").read_text(encoding="utf-8"))["num_attention_heads"]
        stored = load_file(base / "model.safetensors")
        self.base = {name.removeprefix("bert."): tensor.float().to(device) for name, tensor in stored.items()}
        self.slopes = torch.tensor((SLOPES * size.width)[: size.width // HEAD_WIDTH], device=device)[:, None, None]

        words, names = self.base["embeddings.word_embeddings.weight"], workbook.names
        sums = functional.embedding_bag(names.items.long().to(device), words, names.starts.to(device), mode="sum")
        self.names = functional.pad(normalized(sums), (0, 0, 1, 0))
        sets, is_feature = workbook.sets.padded(torch.arange(len(workbook.sets.lengths)))
        self.sets = sets.where(is_feature, -1).to(device)

        self.tuning, self.network = self.new_tuning(words.shape[1]), self.new_network(words.shape[1])
        for weights in self.tuning, self.network:
            weights.update({name: tensor.to(device).requires_grad_() for name, tensor in weights.items()})

    def new_tuning(self, base_width: int) -> dict[str, Tensor]:
        tuning = {"kinds": torch.zeros(KINDS_OF_TEXT, base_width)}
        for name in (f"encoder.layer.{layer}.{matrix}" for layer in range(self.size.layers) for matrix in MATRICES):
            rows, columns = self.base[f"{name}.weight"].shape
            tuning[f"{name}.left"] = torch.zeros(rows, self.size.rank)
            tuning[f"{name}.right"] = torch.randn(self.size.rank, columns) / columns**0.5
        return tuning

    def new_network(self, base_width: int) -> dict[str, Tensor]:
        width = self.size.width
        shapes = {"words": (base_width, width, 0.3), "names": (base_width, width, 0.1)}
        shapes |= {"roles": (width, ROLES * width, 0.2), "pointer": (width, width, 0.3)}
        for layer in range(self.size.depth):
            shapes |= {f"{layer}.{part}": (width, width, 0.8) for part in ("query", "key", "value")}
            shapes |= {f"{layer}.attended": (width, width, 0.3), f"{layer}.up": (width, 3 * width, 1.0)}
            shapes |= {f"{layer}.down": (3 * width, width, 0.3)}
        matrices = {name: torch.randn(rows, wide) * gain / rows**0.5 for name, (rows, wide, gain) in shapes.items()}
        return {"features": 0.1 * torch.randn(len(self.features), width), **matrices}

    def save(self, file: Path) -> None:
        tensors = {f"tuning.{name}": tensor for name, tensor in self.tuning.items()}
        tensors |= {f"network.{name}": tensor for name, tensor in self.network.items()}
        halved = {name: tensor.detach().half().cpu() for name, tensor in tensors.items()}
        save_file({**halved, "known features": self.features.view(torch.uint32)}, file)

    def dropped(self, rows: Tensor, share: float = DROPOUT) -> Tensor:
        return functional.dropout(rows, share, self.is_training)

    def projected(self, name: str, rows: Tensor) -> Tensor:
        weight = self.base[f"{name}.weight"] + self.tuning[f"{name}.left"] @ self.tuning[f"{name}.right"]
        return functional.linear(rows, weight, self.base[f"{name}.bias"])

    def scaled(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = self.base[f"{name}.LayerNorm.weight"], self.base[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(rows, rows.shape[-1:], weight, bias, eps=1e-9)

    def encoded(self, batch: Batch) -> Tensor:
        """A row for each span."""
        words, positions, types = (
            self.base[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        length = batch.pieces.shape[1]
        rows = words[batch.pieces] + positions[:length] + types[0] + self.tuning["kinds"][batch.kinds, None]
        rows, bias = self.dropped(self.scaled("embeddings", rows)), NEVER * ~batch.is_piece[:, None, None]
        for name in (f"encoder.layer.{layer}" for layer in range(self.size.layers)):
            queries, keys, values = (self.projected(f"{name}.{matrix}", rows) for matrix in MATRICES[:3])
            mixed = self.projected(f"{name}.attention.output.dense", attended(queries, keys, values, self.heads, bias))
            rows = self.scaled(f"{name}.attention.output", rows + self.dropped(mixed))
            wide = functional.gelu(self.projected(f"{name}.intermediate.dense", rows))
            rows = self.scaled(f"{name}.output", rows + self.dropped(self.projected(f"{name}.output.dense", wide)))
        places = torch.arange(length, device=rows.device)
        return normalized(((batch.spans[..., :1] <= places) & (places < batch.spans[..., 1:])).float() @ rows)

    def embedded(self, bags: Tensor, rows: Tensor, examples: Tensor, dropout: float) -> Tensor:
        """For a list of bags. `rows` are those that the bags of each example refer to."""
        features, of_rows = self.sets[bags[:, 0]], bags[:, 3:]
        kept = self.dropped(torch.cat([features >= 0, of_rows > 0, bags[:, 2:3] > 0], 1).float(), dropout)
        kept_features, kept_rows, kept_name = kept.split([features.shape[1], 3, 1], 1)
        # A product with mostly zeros is far quicker to take the gradient of than a look-up is.
        counts = torch.zeros(len(bags), len(self.features), device=bags.device, dtype=rows.dtype)
        total = counts.scatter_add_(1, features.clamp(min=0), kept_features.to(rows.dtype)) @ self.network["features"]
        places = examples[:, None] * rows.shape[1] + (of_rows - 1).clamp(0, rows.shape[1] - 1)
        total = total + (functional.embedding(places, rows.flatten(0, 1).float()) * kept_rows[..., None]).sum(1)
        return total + kept_name * (self.names[bags[:, 2]] @ self.network["names"])

    def embedded_rows(self, bags: Tensor, rows: Tensor) -> Tensor:
        examples = torch.arange(len(bags), device=bags.device)[:, None].expand(bags.shape[:2]).flatten()
        return self.embedded(bags.flatten(0, 1), rows, examples, BAG_DROPOUT).unflatten(0, bags.shape[:2])

    def layer(self, number: int, rows: Tensor, before: Tensor | None, bias: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the new rows, and those that its keys and values are made of. Those of `before` come first."""
        query, key, value, mix, up, down = (
            self.network[f"{number}.{name}"] for name in ("query", "key", "value", "attended", "up", "down")
        )
        own = normalized(rows)
        seen = own if before is None else torch.cat([before, own], 1)
        rows = rows + self.dropped(attended(own @ query, seen @ key, seen @ value, len(self.slopes), bias) @ mix)
        return rows + self.dropped((normalized(rows) @ up).relu() @ down), own

    def nearness(self, bags: Tensor, batch: Batch) -> Tensor:
        own, others = bags[:, :, None, 1], batch.context[:, None, :, 1]
        distances = (own - others).abs().float().where((own > 0) & (others > 0), ASIDE)
        return NEVER * ~batch.is_context[:, None, None] - self.slopes * distances[:, None]

    def logarithms(self, batch: Batch) -> Tensor:
        """Of the probability of each candidate, by example and step."""
        with torch.autocast("cuda", torch.bfloat16, enabled=batch.pieces.is_cuda):
            return self.scores(batch).log_softmax(2)

    def scores(self, batch: Batch) -> Tensor:
        rows = self.embedded_rows(batch.context, self.encoded(batch) @ self.network["words"])
        bias, memory = self.nearness(batch.context, batch), []
        for number in range(self.size.depth):
            rows, seen = self.layer(number, rows, None, bias)
            memory.append(seen)
        roles = (normalized(rows) @ self.network["roles"]).reshape(len(rows), -1, self.size.width)

        count, length = batch.is_step.shape
        ago = torch.arange(length, device=rows.device)[:, None] - torch.arange(length, device=rows.device)
        earlier = (NEVER * (ago < 0) - self.slopes * ago).expand(count, -1, -1, -1)
        rows, bias = self.embedded_rows(batch.steps, roles), torch.cat([self.nearness(batch.steps, batch), earlier], 3)
        for number, seen in enumerate(memory):
            rows = self.layer(number, rows, seen, bias)[0]
        queries = (normalized(rows) @ self.network["pointer"]).flatten(0, 1).float()

        candidates = self.embedded(batch.candidates, roles, batch.owners // length, 0.0)
        scores = torch.full((count * length, int(batch.most_candidates)), NEVER, device=rows.device)
        scores[batch.owners, batch.ranks] = (functional.embedding(batch.owners, queries) * candidates).sum(1)
        return scores.unflatten(0, (count, length))
