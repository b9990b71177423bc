from dataclasses import replace

import pytest
from datasets.utils.metadata import MetadataConfigs
from huggingface_hub import DatasetCard
from hypothesis import given, settings
from hypothesis import strategies as st

from snli_augmented.building.build import build
from snli_augmented.building.card import render_card
from snli_augmented.building.hub_card import Card, Published, merge_card
from snli_augmented.building.settings import Settings
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError


@pytest.fixture(scope="module")
def published():
    _, manifest = build(load_corpus("demo"), Settings(per_case=0))

    def make(config, source="snli"):
        own = replace(manifest, source=source, source_is_demo=False, data_files={"train": "data/train.parquet"})
        return Published.under("tester/nli", config, own, Card.parse(render_card(own).encode(), "the build"))

    return make


def push(card, builds, new):
    card = merge_card(card, card.entries("configs"), builds, new)
    builds[new.manifest.config] = new
    return Card.parse(card.to_bytes(), "the repository")


def test_a_licence_is_stated_only_while_it_holds_for_every_config(published):
    builds = {}
    card = push(Card({}, ""), builds, published("a"))
    assert card.metadata["license"] == "cc-by-sa-4.0"
    card = push(card, builds, published("b", "mine.csv"))
    assert "license" not in card.metadata
    assert "[`b`](builds/b/README.md)" in card.text
    assert push(card, builds, published("b")).metadata["license"] == "cc-by-sa-4.0"
    foreign = Card({"configs": [{"config_name": "theirs", "data_files": "theirs.parquet"}]}, "")
    assert "license" not in push(foreign, {}, published("a")).metadata


def test_metadata_of_a_deleted_build_goes_and_what_the_owner_removed_stays_away(published):
    card = push(Card({}, ""), {}, published("a"))
    del card.metadata["tags"]
    card = merge_card(card, {}, {}, published("b", "mine.csv"))
    assert set(card.metadata) == {"language", "task_categories", "task_ids", "configs"}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_owners_words_stay_wherever_they_were_typed(published, newline):
    builds = {}
    card = push(Card({"pretty_name": "Mine"}, "# My title\n"), builds, published("a"))
    own = ["A note in the middle: 欢迎.", "```sh\nfirst\n\nsecond\n```"]
    text = card.text.replace("## Fields", "\n\n".join([*own, "## Fields"])).replace("Train is shuffled.", "I did it.")
    card = Card.parse(Card(card.metadata, f"{text}\nThe end.\n").to_bytes().replace(b"\n", newline), "the repository")

    card = push(card, builds, published("a", "mine.csv"))
    assert card.metadata["pretty_name"] == "Mine"
    assert card.text.startswith("# My title\n")
    assert all(card.text.count(words) == 1 for words in (*own, "I did it.", "The end.", "## Fields"))
    assert "CC BY-SA" not in card.text
    assert push(card, builds, published("a", "mine.csv")) == card


@pytest.mark.parametrize(
    "header", ["dataset_info: none", "configs: [{config_name: a, data_files: [{split: train, paths: a.parquet}]}]"]
)
def test_a_mistyped_header_is_refused(header):
    with pytest.raises(InputError, match="Correct it first"):
        Card.parse(f"---\n{header}\n---\n".encode(), "the repository")


@settings(max_examples=15, derandomize=True, deadline=None)
@given(pushes=st.lists(st.tuples(st.sampled_from(["a", "b", "default"]), st.sampled_from(["snli", "x"])), min_size=1))
def test_any_order_of_pushes_leaves_one_text_and_one_default(published, pushes):
    card, builds = Card({}, ""), {}
    for config, source in pushes:
        card = push(card, builds, published(config, source))
    configs = MetadataConfigs.from_dataset_card_data(DatasetCard(card.to_bytes().decode()).data)
    assert set(configs) == set(builds)
    assert configs.get_default_config_name() == ("default" if "default" in builds else pushes[0][0])
    assert card.text.count("- Source:") == 1
    assert card.text.endswith("end -->\n")
