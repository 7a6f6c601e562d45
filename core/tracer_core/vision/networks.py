"""The detector as a torch module that takes raw pixels, so every runtime shares its steps."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import DetrConfig, DetrForObjectDetection
from transformers.utils import logging

from tracer_core.model.detections import KINDS
from tracer_core.vision.normalise import Normalise

COCO_LABELS = {"car": 3, "truck": 8, "bus": 6, "motorcycle": 4}
# COCO shows few vehicles from above, so DETR boxes them well and calls them one of these.
# It also says "suitcase", which is left out: following a real one would be following a person.
MISTAKEN_FOR = {"boat": 9, "airplane": 5, "train": 7, "phone": 77, "toaster": 80}
COCO_LABEL_COUNT = 91


def load_detr(weights: Path | None) -> nn.Module:
    """DETR as its library runs it; with no file, on the random weights it starts from."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    # Spelling out the backbone keeps the library from asking the hub what "resnet50" is.
    backbone = {
        "model_type": "timm_backbone",
        "backbone": "resnet50",
        "features_only": True,
        "out_indices": [1, 2, 3, 4],
    }
    config = DetrConfig(backbone_config=backbone, num_labels=COCO_LABEL_COUNT)
    if weights is None:
        return DetrForObjectDetection(config).eval()  # type: ignore[no-any-return]
    model: nn.Module = DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=load_file(weights)
    )
    return model.eval()


class DetectorNetwork(nn.Module):
    """Per proposal: centre x, centre y, width and height from 0 to 1, a score per kind, then
    the score of all that vehicles are mistaken for.

    Scores of people and of every other class stay inside the network.
    """

    labels: Tensor
    mistaken: Tensor

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.normalise = Normalise()
        self.detr = load_detr(weights)
        self.register_buffer("labels", torch.tensor([COCO_LABELS[kind] for kind in KINDS]))
        self.register_buffer("mistaken", torch.tensor(list(MISTAKEN_FOR.values())))

    def forward(self, pixels: Tensor) -> Tensor:
        found = self.detr(pixel_values=self.normalise(pixels))
        scores = found.logits.float().softmax(-1)
        kinds = scores.index_select(-1, self.labels)
        mistaken = scores.index_select(-1, self.mistaken).sum(-1, keepdim=True)
        return torch.cat([found.pred_boxes.float(), kinds, mistaken], -1)
