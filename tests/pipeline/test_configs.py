"""Every YAML option runs, and bad ones are refused in one line."""

from operator import attrgetter

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

import segmenter as sg
from segmenter.pipeline import schema, settings
from segmenter.pipeline.data.corpora import CORPORA
from segmenter.pipeline.run.run_file import RunFile
from segmenter.pipeline.tasks import task_class
from tests.helpers import ROOT, SAMPLES, STORIES, mlflow_runs, read_table

NO_RULES = {"digraphs": [], "rules": [], "patterns": [], "letters": []}


def options(*groups):
    return [
        f"{group}={path.stem}"
        for group in groups
        for path in sorted((ROOT / "conf" / group).glob("*.yaml"))
    ]


def build(config):
    return task_class(settings.task_of(config)).build(config)


def preset_of(option):
    return OmegaConf.load(ROOT / "conf" / f"{option.replace('=', '/')}.yaml")


@pytest.fixture
def small(cli):
    (cli.folder / "small.txt").write_text("\n".join(STORIES[:60]))
    return "data=file", "data.path=small.txt", "data.spaces=gold"


def with_its_input(cli, small, option):
    if option != "init=run":
        return [option]
    earlier = cli(*small, "model=tp", "report=false", "tracking.uri=null")
    return [option, f"init.path={earlier.folder}"]


@pytest.mark.parametrize("option", options("base", "init", "sampler", "anneal", "decode"))
def test_every_option_segments(cli, small, option):
    model = "model=bigram" if option == "sampler=search" else "model=dp"
    run = cli(*small, model, *with_its_input(cli, small, option), "iterations=2", "report=false")
    assert [row["iteration"] for row in read_table(run.folder / "history.csv")] == ["0", "1", "2"]
    assert run.text("segmented.txt").replace(" ", "").split() == [
        line.replace(" ", "") for line in STORIES[:60]
    ]


@pytest.mark.parametrize("group", ["base", "init", "sampler", "anneal", "decode"])
def test_no_option_is_ignored(cli, small, group):
    def outcome(option):
        model = "model=bigram" if option == "sampler=search" else "model=dp"
        # A hot chain wanders, so that its last, best and commonest labels differ.
        hot = ["anneal.tau=0.3"] * (group == "decode")
        keys = with_its_input(cli, small, option)
        run = cli(*small, model, *keys, *hot, "iterations=20", "report=false")
        return run.text("segmented.txt")

    assert len(set(map(outcome, options(group)))) == len(options(group))


def numeric_keys():
    for option in options("model", "base", "init", "sampler", "anneal", "decode"):
        group, name = option.split("=")
        values = OmegaConf.load(ROOT / "conf" / group / f"{name}.yaml")
        for key, value in values.get(group, values).items():
            if type(value) in (int, float):
                yield option, f"{group}.{key}", value + 1 if type(value) is int else value / 2


@pytest.mark.parametrize(("option", "key", "value"), list(numeric_keys()))
def test_no_key_is_ignored(option, key, value):
    model = ["model=bigram"] if option in ("sampler=blocked", "sampler=search") else []
    schema.register()
    with initialize_config_dir(str(ROOT / "conf"), version_base="1.3"):
        config = settings.resolve(compose("config", [*model, option, f"{key}={value}"]))
    assert attrgetter(key)(build(config)) == value


def test_a_reference_that_is_the_text_itself_is_pointed_out(cli):
    assert "gold leaks" in cli("select.reference=sample", "iterations=0", "report=false").err


def test_rules_reach_the_model(cli):
    (cli.folder / "zh.txt").write_text("他在1999年用Vim写#ab好a'b\n", "utf-8")
    keys = "data.rules=[numbers,foreign]", 'data.patterns=["#[a-z]+"]', 'data.letters=["\'"]'
    data = "data=file", "data.path=zh.txt", "report=false"
    run = cli(*data, *keys, "data.punctuation=true", "init=all", "iterations=0")
    assert run.text("segmented.txt") == "他 在 1999 年 用 Vim 写 #ab 好 a'b\n"
    applied = cli(*data, "mode=apply", f"model_path={run.folder}/model.npz")
    assert {"Vim", "#ab", "a'b"} <= set(applied.text("segmented.txt").split())


@pytest.mark.parametrize("option", options("anneal", "decode"))
def test_every_option_tags(cli, option):
    assert cli("model=hmm", option, "iterations=10", "report=false").metrics["accuracy"] > 0.6


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if corpus.is_bundled else pytest.mark.slow)
        for name, corpus in CORPORA.items()
    ],
)
def test_every_corpus(cli, name, request):
    if not CORPORA[name].is_bundled:
        request.getfixturevalue("corpora")
    model = {"tag": "hmm", "segment": "dp", "gloss": "glosser"}[CORPORA[name].task]
    run = cli(f"data={name}", f"model={model}", "iterations=1", "report=false")
    has_gold = bool({"bpa", "accuracy", "word_accuracy"} & run.metrics.keys())
    assert has_gold != name.endswith("_spaces")
    assert has_gold or "¦" in run.text("segmented.txt")


@pytest.mark.parametrize(
    "study", [option for option in options("experiment") if "hydra" in preset_of(option)]
)
@pytest.mark.parametrize("grid", ["narrow", pytest.param("whole", marks=pytest.mark.slow)])
def test_every_study_at_a_tiny_size(cli, small, study, grid):
    preset = preset_of(study)
    swept = preset.hydra.sweeper.params
    assert len(swept) > 0
    # Hydra takes most of a second a job, so the quick test sweeps only the first key or group.
    first = next(iter(swept))
    tiny = [
        f"{key}={values.split(',')[-1]}"
        for key, values in swept.items()
        if grid == "narrow" and not key.startswith((first, "iterations"))
    ]
    tiny += ["data=tagged_sample"] if "tagging" in study else small
    tiny += ["select.reference=sample"] * ("select" in preset)
    run = cli("-m", study, *tiny, "iterations=2", "report=false")
    rows = read_table(run.folder / "summary.csv")
    assert rows and all(row["failed"] == "0" for row in rows)


def test_the_universal_preset_is_the_same_from_python(cli, small):
    config = RunFile.read(cli(*small, "experiment=universal").folder).config
    assert build(config) == sg.Segmenter.universal(**NO_RULES)


def test_the_best_preset_is_the_same_from_python(cli, small):
    run = cli(*small, "experiment=best")
    built = build(RunFile.read(run.folder).config)
    assert built == sg.Segmenter.best(**NO_RULES)
    assert len(read_table(run.folder / "candidates.csv")) == 14


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model.gamma=1", "model.gamma must lie"),
        ("model.beta=abc", "model.beta must lie"),
        ("model.s=0", "model.s must be a positive"),
        ("anneal.tau=-1", "anneal.tau must be a positive"),
        ("anneal.tau=nan", "anneal.tau must be a positive"),
        ("iterations=1.5", "iterations must be a whole"),
        ("decode=mbr decode.burn_in=100", "leaves none"),
        ("base=trigram", "base must be one of bigram, learned"),
        ("model.gama=0.1", "model.gama is not a key"),
        ("+model.x=1", "model.x is not a key"),
        ("model.gamma=0.1,0.2", "add -m"),
        ("objective=luck", "objective must be one of"),
        ("model=bigram sampler=pointwise", "sampler=blocked"),
        ("model=hmm data=cbt", "one of tagged_sample, ewt, file"),
        ("data=ewt", "one of sample, cbt"),
        ("model=hmm base=unigram", "base is for segmenting"),
        ("model=hmm init=em", "init=random"),
        (f"model=hmm data=file data.path={SAMPLES}/tagged-train.txt", "data.test"),
        ("data=file", "data.path=FILE"),
        ("data.path=empty.txt", "needs data=file"),
        ("data=file data.path=absent.txt", "absent.txt: No such file"),
        ("data=file data.path=empty.txt", "empty.txt is empty"),
        ("data=file data.path=latin.txt", "line 2 is not utf-8-sig text: set data.encoding"),
        ("data=file data.path=wide.txt", "set data.encoding"),
        ("data=file data.path=latin.txt data.encoding=klingon", "data.encoding"),
        (
            "data=file data.path=ab.txt data.format=boundaries data.gold=bits.txt",
            "bits.txt, line 1 has 3 digits",
        ),
        ("data=file data.path=语料.txt", "语料.txt: No such file"),
        ("separator=｜", """'separator="｜"'"""),
        ("supervision=ab.txt", "supervision.sentences=FILE"),
        ("checkpoint=null", "checkpoint.seconds=60"),
        ("anneal=null", "anneal cannot be null"),
        ("+data.puncutation=true", "did you mean data.punctuation?"),
        ("iteration=3", "did you mean iterations?"),
        ("separator=1", "separator must be text"),
        ("experiment=best model=dp", "add sampler=blocked"),
        ("data.unit=syllable", "needs data.format=wordseg"),
        ("data=file data.path=ab.txt objective=bpa", "objective=bpa was not measured"),
        ("objective=ratio_gap", "needs select.ratio"),
        ("data=file data.path=speech.txt", "set data.format to wordseg"),
        ("data=file data.path=rows.txt", "set data.format to conllu"),
        (f"data=file data.path={SAMPLES}/tagged-train.txt", "set data.format to tagged"),
        ("supervision.sentences=rows.txt", "looks like the conllu format"),
        ("mode=apply", "model_path"),
        ("mode=apply model_path=ab.txt", "not a segmenter model"),
        ("mode=evaluate predicted=ab.txt", "ab.txt, line 1 has 'ab'"),
        ("resume=nowhere", "not a run's folder"),
    ],
)
def test_bad_input_opens_no_run(cli, monkeypatch, arguments, message):
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    files = {
        "empty": b" \n",
        "latin": b"a\n\xe9\n",
        "wide": "ab".encode("utf-16-le"),
        "ab": b"ab",
        "bits": b"001",
        "speech": b"a b ;eword",
        "rows": b"# a comment\n1\tab" + b"\t_" * 8,
    }
    for name, contents in files.items():
        (cli.folder / f"{name}.txt").write_bytes(contents)
    assert message in cli.refuses(*arguments.split())
    assert not (cli.folder / "mlflow.db").exists()


def test_mlflow_gets_every_iteration_and_file(cli, shared_store):
    run = cli("anneal=linear", "decode=mbr", "iterations=70")
    client, (tracked,) = mlflow_runs(shared_store, f"tags.folder = '{run.folder}'")
    assert (tracked.info.status, tracked.info.run_name) == (
        "FINISHED",
        "anneal=linear decode=mbr iterations=70",
    )
    assert tracked.data.params.items() >= {"anneal": "linear", "model.gamma": "0.2"}.items()
    history = read_table(run.folder / "history.csv")
    for key in history[0].keys() - {"iteration"}:
        logged = sorted(
            (m.step, m.value) for m in client.get_metric_history(tracked.info.run_id, key)
        )
        wanted = [(step, float(row[key])) for step, row in enumerate(history)]
        if run.metrics.get(key, wanted[-1][1]) != wanted[-1][1]:
            wanted.append((len(history), run.metrics[key]))
        assert logged == wanted
    assert tracked.data.metrics["decoded_bpa"] == run.metrics["bpa"]
    artifacts = {artifact.path for artifact in client.list_artifacts(tracked.info.run_id)}
    assert artifacts >= {"metrics.json", "history.csv", "segmented.txt", "model.npz", "report.html"}
