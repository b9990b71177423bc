import pytest
from huggingface_hub import DatasetCard

from snli_augmented.building.build import build
from snli_augmented.building.card import render_card
from snli_augmented.building.settings import Settings
from snli_augmented.corpus.source import load_corpus


def manifest_of(source, **settings):
    return build(load_corpus(source), Settings(per_case=0, **settings))[1]


def test_the_projects_card_is_the_template_rendered(pytestconfig):
    card = (pytestconfig.rootpath / "dataset_card.md").read_text(encoding="utf-8")
    assert card == render_card(), "Edit card.md.jinja, then run `make card`."


@pytest.mark.parametrize(
    ("name", "licence"),
    [("snli", "cc-by-sa-4.0"), ("snli_1.0", "cc-by-sa-4.0"), ("snli_like", None), ("mnli", None), ("demo", None)],
)
def test_only_snli_gets_its_licence_and_only_the_demo_is_called_model_written(write_pairs, name, licence):
    card = DatasetCard(render_card(manifest_of(write_pairs(f"{name}/train.jsonl").parent)))
    assert card.data.license == licence
    assert ("CC BY-SA" in card.text) == bool(licence)
    assert "model-written" not in card.text


def test_no_local_path_is_published(tmp_path, write_pairs):
    manifest = manifest_of(write_pairs(), masked_lm=str(tmp_path / "my-model"), parser=str(tmp_path / "my-parser"))
    for text in (manifest.to_json(), render_card(manifest)):
        assert tmp_path.name not in text
        assert all(name in text for name in ("pairs.jsonl", "my-model", "my-parser"))


def test_a_users_text_stays_text(write_pairs):
    card = render_card(manifest_of(write_pairs("*{{ x }}*.jsonl", **{"`<b>\n# id": 1})))
    assert "`*{{ x }}*.jsonl`" in card
    assert "`` `<b> # id ``" in card
