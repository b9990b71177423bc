import pytest


@pytest.fixture(scope="session")
def cut_encoder(tmp_path_factory):
    """The folder of all-MiniLM-L6-v2's last two layers."""
    from transformers import AutoModel, AutoTokenizer

    name, folder = "sentence-transformers/all-MiniLM-L6-v2", tmp_path_factory.mktemp("encoder") / "two-layers"
    model = AutoModel.from_pretrained(name)
    model.encoder.layer, model.config.num_hidden_layers = model.encoder.layer[-2:], 2
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)
