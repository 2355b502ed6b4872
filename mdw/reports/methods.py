"""What was done, as a methods paragraph for a thesis."""

import numpy as np

from mdw.comparison.comparison import Comparison
from mdw.comparison.score_table import Benchmark, benchmark_id
from mdw.config.settings import TITLES, Settings
from mdw.custom.sources import references
from mdw.store.naming import changed_settings, choice_words
from mdw.store.run import Run
from mdw.tasks.encoding import is_bag_of_words
from mdw.words import counted, in_a_row

SPLITS = {
    "stratified": "stratified by the target, with a tenth of each training part held out for "
    "validation",
    "auto": "with the edges split 85/5/10 into training, validation and test",
    "duplicates": "keeping graphs that the WL test can't tell apart on one side of every split",
    "group": "keeping each group on one side of every split",
    "scaffold": "keeping each Bemis-Murcko scaffold on one side of every split",
    "given": "as supplied with the data",
}
# These have sentences of their own. Any other that was changed is named beside the model.
SAID_ELSEWHERE = (
    *("metric", "folds", "seed", "split", "features", "descriptors", "edge_types", "edge_weights"),
    *("layers", "hidden", "dropout", "epochs", "batch_size", "learning_rate", "weight_decay"),
    *("tune", "grid", "engine"),
)
ENGINES = {"compiled": "MDW's compiled engine", "torch": "PyTorch"}
WL_COLOURS = {"labels": "node labels", "both": "node labels", "constant": "a constant"}
FEATURES = {
    "labels": "one-hot node labels",
    "attributes": "node attributes, standardised on the training part",
    "both": "one-hot node labels and standardised attributes",
    "degree": "one-hot degrees",
    "constant": "a constant",
    "identity": "one-hot node numbers",
}


def feature_words(run: Run) -> str:
    kind = run.settings.features
    atoms = " with atom descriptors" if run.settings.descriptors else ""
    if run.settings.model == "wl":
        return WL_COLOURS.get(kind, "degrees") + atoms
    if kind == "attributes" and is_bag_of_words(run.dataset):
        scaling = "unscaled" if run.settings.task == "link" else "each row summing to 1"
        return f"node attributes, {scaling}"
    if kind == "attributes" and run.dataset.is_network:
        return "node attributes, standardised"
    return FEATURES[kind] + atoms


def feature_sentences(runs: list[Run]) -> list[str]:
    kinds: dict[str, dict[str, None]] = {}
    for run in runs:
        if run.settings.uses("features"):
            subject = "WL's first colours" if run.settings.model == "wl" else "Node features"
            kinds.setdefault(subject, {})[feature_words(run)] = None
    return [f"{subject} were {' or '.join(words)}." for subject, words in kinds.items()]


def edge_words(run: Run) -> str:
    kinds = {"edge_types": "types", "edge_weights": "weights"}
    used = [
        word
        for name, word in kinds.items()
        if getattr(run.settings, name) and name not in run.record.unread
    ]
    return f"edge {' and '.join(used)}" if used else "no edge features"


def edge_sentences(runs: list[Run]) -> list[str]:
    users: dict[str, dict[str, None]] = {}
    for run in runs:
        if run.settings.spec.layer or any(map(run.settings.uses, ("edge_types", "edge_weights"))):
            users.setdefault(edge_words(run), {})[run.settings.spec.label] = None
    return [f"{in_a_row(labels)} used {words}." for words, labels in users.items()]


def data_sentences(benchmark: Benchmark, runs: list[Run]) -> list[str]:
    data, target = runs[0].dataset, runs[0].target
    credit = f" ({data.origin.credit.rstrip('.')})" if data.origin.credit else ""
    sizes = counted(len(data), "graph"), counted(data.node_count, "node"), target.description
    sentences = [
        f"We used {benchmark.name}{credit}: {in_a_row(sizes)}, SHA-256 of the content "
        f"{data.fingerprint}."
    ]
    if data.rejected:
        sentences.append(
            f"We left out {counted(len(data.rejected), 'unusable row')} of its source."
        )
    if target.numeric:
        sentences.append("Targets were standardised on the training part, and scored unscaled.")
    if len(target.questions) > 1:
        sentences.append("Blanks were left out, and a score is the mean over the targets.")
    sentences += [
        *feature_sentences(runs),
        *edge_sentences(runs),
        protocol_sentence(benchmark, runs),
    ]
    if any(np.isnan(run.scores_in(benchmark.metric.name)).any() for run in runs):
        sentences.append(
            "Folds whose test items all had one answer have no score, and were left out."
        )
    return sentences


def protocol_sentence(benchmark: Benchmark, runs: list[Run]) -> str:
    settings = runs[0].settings
    seeds = [str(seed) for seed in sorted({run.settings.seed for run in runs})]
    protocol = f"{settings.folds}-fold cross-validation"
    if settings.folds == 1 or settings.task == "link":
        protocol = "a single split" if settings.folds == 1 else f"{settings.folds} random splits"
    return (
        f"Models were scored by {benchmark.metric.heading} on the {settings.task} task, in "
        f"{protocol}, {SPLITS[settings.split]}, with {'seeds' if len(seeds) > 1 else 'seed'} "
        f"{', '.join(seeds)}; a seed gives all models the same folds."
    )


def layer_words(settings: Settings) -> str:
    norm = "with batch normalisation" if settings.normalised else "with no normalisation"
    return norm + " and with residual connections" * settings.residual


def network_words(settings: Settings) -> str:
    """A model's size and training. Which of a grid's values won is left to `choice_sentence`."""
    candidates = settings.candidates()
    value = {}
    for name in ("layers", "hidden", "dropout", "batch_size", "learning_rate", "weight_decay"):
        tried = sorted({each.get(name, getattr(settings, name)) for each in candidates})
        value[name] = " or ".join(f"{each:g}" for each in tried)
    graphs = settings.task == "graph"
    return (
        f"{value['layers']} layer{'s' * (value['layers'] != '1')} of width {value['hidden']}"
        + (f" and dropout {value['dropout']}" if settings.uses("dropout") else "")
        + (f", {layer_words(settings)}" if settings.uses("norm") else "")
        + f", trained for {counted(settings.epochs, 'epoch')}"
        + (f" in batches of at most {value['batch_size']}" if graphs else "")
        + f" by Adam (rate {value['learning_rate']}{' with cosine decay' * graphs}, weight decay "
        f"{value['weight_decay']}) on {ENGINES.get(settings.engine, 'PyTorch')}"
    )


def epoch_sentence(run: Run) -> str:
    best = f"the best validation {run.metric.title}"
    lenient = run.settings.task == "graph" and not run.is_earlier
    rule = f"latest epoch within one standard error of {best}" if lenient else f"epoch with {best}"
    return f"In each fold the {rule} was kept, and scored on the test part."


def model_label(run: Run) -> str:
    changed = changed_settings(run).items()
    details = ", ".join(f"{TITLES[k].lower()} {v}" for k, v in changed if k not in SAID_ELSEWHERE)
    return run.settings.spec.label + (f" ({details})" if details else "")


def model_sentences(runs: list[Run]) -> list[str]:
    groups: dict[str, dict[str, None]] = {}
    others: dict[str, None] = {}
    for run in runs:
        settings, spec = run.settings, run.settings.spec
        if spec.layer:
            groups.setdefault(network_words(settings), {})[model_label(run)] = None
        if spec.own or not spec.layer:
            rounds = f" It had up to {settings.layers} rounds." * (settings.model == "wl")
            others[f"{spec.label}: {spec.summary}{rounds}"] = None
        for name, digest in references(settings):
            others[f"The source of {name} is in code/{digest}.py."] = None
    sentences = [f"{in_a_row(labels)} had {how}." for how, labels in groups.items()]
    sentences += dict.fromkeys(epoch_sentence(run) for run in runs if run.settings.spec.layer)
    if any(run.settings.weighted or run.settings.fusion for run in runs):
        sentences.append(
            "The degree weights and layer fusion follow MDW's reading of the prose of Yang et al."
        )
    return sentences + list(others)


def choice_sentence(run: Run, name: str, dataset: str) -> str:
    candidates = run.settings.candidates()
    grid = {key: sorted({each[key] for each in candidates}) for key in candidates[0]}
    among = " × ".join(
        f"{key.replace('_', ' ')} {{{', '.join(f'{value:g}' for value in values)}}}"
        for key, values in grid.items()
    )
    folds = "; ".join(
        f"fold {i}: {choice_words(fold.choice)}" for i, fold in enumerate(run.all_folds())
    )
    return (
        f"For {name} on {dataset} with seed {run.settings.seed}, validation chose among {among} "
        f"({folds})."
    )


def verdict_sentences(comparison: Comparison) -> list[str]:
    sentences = ["We report the mean and sample standard deviation of the test score over folds."]
    if comparison.weighted:
        sentences.append(
            "Folds of unequal size are weighted by it, so every test item counts alike."
        )
    sizes = comparison.family_sizes
    if not sizes:
        return sentences
    families = {"among the chosen models": sizes[0], "with the baselines": sizes[1]}
    counts = [f"{counted(n, 'comparison')} {kind}" for kind, n in families.items() if n]
    margins = dict.fromkeys(on.unit.format(on.margin) for on in comparison.datasets.values())
    sentences += [
        "Differences have 95% intervals from the corrected resampled t-test (Nadeau & Bengio "
        "2003), after averaging any repeats on one test part, and are corrected by Bonferroni's "
        f"method for {' and, separately, '.join(counts) or 'the pairs of baselines'}.",
        f"Two models are equivalent if the interval lies within ± {' or '.join(margins)}.",
    ]
    if not all(benchmark.redrawn for benchmark in comparison.datasets.values()):
        sentences.append("Repeats of grouped or supplied folds count as one cross-validation.")
    if headlines := comparison.headlines():
        sentences.append(
            "Over the datasets, each counts as one observation (Demšar 2006), and related ones as "
            "one together; we give the t interval of the mean difference, and Wilcoxon's test."
        )
        sentences += [str(overall) for overall in headlines]
    return [*sentences, *filter(None, [comparison.related_note()])]


def methods_paragraph(comparison: Comparison) -> str:
    runs = comparison.runs
    sentences = []
    for on, benchmark in comparison.datasets.items():
        sentences += data_sentences(benchmark, [run for run in runs if benchmark_id(run) == on])
    sentences += model_sentences(runs)
    names = comparison.named(comparison.folds).groupby("run")[["name", "dataset"]].first()
    sentences += [
        choice_sentence(run, *names.loc[run.id])
        for run in runs
        if run.settings.spec.layer and (run.settings.grid or run.settings.tune)
    ]
    versions = dict.fromkeys(
        ", ".join(f"{k} {v}" for k, v in run.record.versions.items()) for run in runs
    )
    devices = sorted({fold.device for run in runs for fold in run.all_folds()})
    software = f"Software: {'; '.join(versions)}, on {' and '.join(devices)}."
    return " ".join([*sentences, *verdict_sentences(comparison), software]) + "\n"
