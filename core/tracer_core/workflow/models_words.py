"""A choice of models in plain words, for the window and the command line alike."""

from tracer_core.vision.choice import Device, Embedder, ModelChoice, Scaling, Sensitivity
from tracer_core.vision.weights import DETECTOR, EMBEDDER

SENSITIVITIES = {
    Sensitivity.LOW: "Clear ones only: fewer false boxes, more missed",
    Sensitivity.USUAL: "The usual balance",
    Sensitivity.HIGH: "Faint ones too: fewer missed, more false boxes",
}
DEVICES = {
    Device.AUTO: "The graphics card if there is one, else the processor",
    Device.CUDA: "The graphics card",
    Device.CPU: "The processor",
    Device.CPU_FP32: "The processor, in full precision (slower)",
}
SCALINGS = {
    Scaling.IMAGENET: "As for ImageNet",
    Scaling.UNIT: "From 0 to 1",
    Scaling.CENTRED: "From −1 to 1",
    Scaling.BYTES: "From 0 to 255",
}
CHANGE_MEANS = (
    "Hits and decisions stay as they are. What was indexed or learned with other models or "
    "options is set aside, and is used again if you go back to them."
)


def describe_choice(choice: ModelChoice) -> list[tuple[str, str]]:
    detector, embedder = choice.detector, choice.embedder
    return [
        ("Finds vehicles", detector.name if detector else f"Built in ({DETECTOR.name})"),
        ("Compares them", _embedder(embedder) if embedder else f"Built in ({EMBEDDER.name})"),
        ("Vehicles to find", SENSITIVITIES[choice.sensitivity]),
        ("Number plates", "Read" if choice.read_plates else "Not read"),
        ("Runs on", DEVICES[choice.device]),
    ]


def _embedder(embedder: Embedder) -> str:
    size = "×".join(map(str, embedder.size))
    about = embedder.architecture, size, embedder.colours.upper(), f"values {embedder.scaling}"
    return f"{embedder.file.name} ({', '.join(filter(None, about))})"
