"""A published DeBERTa-v3, cut down to the pieces that English needs."""

import json
import unicodedata

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from ...assessment.reader.passage import MAX_WINDOW, SPACE, Vocabulary
from .encoder import Encoder, Shape, distance_buckets
from .network import Network

BASE = "cross-encoder/nli-deberta-v3-xsmall"
_COMMONEST_PIECES = 36_000
_LAYER_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def _is_needed(piece: str) -> bool:
    """Rarer words fall back on shorter pieces, and in the end on these."""
    letters = piece.removeprefix(SPACE)
    if len(letters) != 1:
        return len(letters) < 3 and letters.isascii()
    return unicodedata.name(letters, "").startswith("LATIN") or letters.isascii()


def pretrained_network(name: str = BASE) -> Network:
    """A reader with the published encoder and untrained heads."""
    model = AutoModel.from_pretrained(name)
    listed = json.loads(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    scored = listed["model"]["vocab"]
    kept = [k for k, (piece, _) in enumerate(scored) if k < _COMMONEST_PIECES or _is_needed(piece)]
    vocabulary = Vocabulary(
        [scored[k][0] for k in kept], np.array([-scored[k][1] for k in kept], np.float32)
    )
    config = model.config
    encoder = Encoder(
        Shape(len(kept), config.hidden_size, config.num_attention_heads, config.num_hidden_layers)
    )
    distances = torch.arange(1 - MAX_WINDOW, MAX_WINDOW)
    span = config.position_buckets
    published = make_log_bucket_position(distances, span, config.max_position_embeddings).long()
    places = model.encoder.get_rel_embedding()[(published + span).clamp(0, 2 * span - 1)]
    buckets = torch.from_numpy(distance_buckets())
    with torch.no_grad():
        encoder.words.weight.copy_(model.embeddings.word_embeddings.weight[kept])
        encoder.words_norm.load_state_dict(model.embeddings.LayerNorm.state_dict())
        for bucket in range(len(encoder.places)):
            encoder.places[bucket] = places[buckets == bucket].mean(0)
    for layer, source in zip(encoder.layers, model.encoder.layer, strict=True):
        for own, theirs in _LAYER_NAMES.items():
            layer.get_submodule(own).load_state_dict(source.get_submodule(theirs).state_dict())
    return Network(vocabulary, encoder)
