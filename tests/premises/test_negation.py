import pytest

from snli_augmented.labels import CONTRADICTION
from snli_augmented.language.refusal import Refusal
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier


@pytest.mark.parametrize(
    ("hypothesis", "premise"),
    [
        ("A plumber is using a torch.", "A plumber is not using a torch."),
        ("A parcel is being carried upstairs.", "A parcel is not being carried upstairs."),
        ("The baker sells bread.", "The baker does not sell bread."),
        ("Two nurses crossed the road.", "Two nurses did not cross the road."),
        ("The girl has a kite.", "The girl does not have a kite."),
        ("The girl has lost her kite.", "The girl has not lost her kite."),
        ("The boy can swim.", "The boy cannot swim."),
        ("He's in the garden.", "He's not in the garden."),
        ("A woman sings and plays the piano.", "A woman does not sing or play the piano."),
        ("A man happily eats some soup.", "A man does not happily eat any soup."),
        ("The men all wear boots.", "The men do not all wear boots."),
        ("There are hikers on the ridge.", "There are no hikers on the ridge."),
        ("There is a well by the shed.", "There is no well by the shed."),
        ("There are three goats outside.", "There are no goats outside."),
        ("There is someone at the door.", "There is no one at the door."),
        ("A keeper diving for the ball.", "A keeper is not diving for the ball."),
        ("Two girls reading on a train", "Two girls are not reading on a train"),
        ("A man wearing a cap riding a horse.", "A man wearing a cap is not riding a horse."),
        ("A man dressed in black.", "A man is not dressed in black."),
        ("dogs running", "dogs are not running"),
        ("A girl under a van, changing its oil.", "A girl under a van is not changing its oil."),
        ("Two women in blue perform on stage.", "Two women in blue do not perform on stage."),
        ("Three players wearing black play hockey.", "Three players wearing black do not play hockey."),
        ("dog on roof", "There is no dog on roof"),
        ("Four friends in a canoe.", "There are no friends in a canoe."),
        ("A band sings on stage.", "A band does not sing on stage."),
        ("A man in overalls crouches over a drain.", "A man in overalls does not crouch over a drain."),
        ("  a boy  jumps", "  a boy  does not jump"),
        ("A BOY JUMPS!", "A BOY DOES NOT JUMP!"),
        ("The pilot isn't asleep.", "The pilot is asleep."),
        ("The pilot isn’t asleep.", "The pilot is asleep."),
        ("The dog doesn't like baths.", "The dog likes baths."),
        ("The boy can't swim.", "The boy can swim."),
        ("The girl won't eat anything.", "The girl will eat something."),
        ("A man is not wearing any hat.", "A man is wearing a hat."),
        ("The man has no umbrella.", "The man has an umbrella."),
        (
            "Two U.K. nurses don't wear their (blue) masks at 9.30 a.m.",
            "Two U.K. nurses wear their (blue) masks at 9.30 a.m.",
        ),
        ("A sign says 欢迎 near the café 🙂.", "A sign does not say 欢迎 near the café 🙂."),
    ],
)
def test_negation(bench, hypothesis, premise):
    assert bench.apply(negate, hypothesis) == premise


@pytest.mark.parametrize(
    ("hypothesis", "premise"),
    [
        ("Some sailors are coiling rope.", "No sailors are coiling rope."),
        ("Many people are cheering.", "No people are cheering."),
        ("A lot of kids are skating.", "No kids are skating."),
        ("Two of the men are seated.", "None of the men are seated."),
        ("Someone is eating something.", "No one is eating anything."),
        ("Everyone is clapping.", "Not everyone is clapping."),
        ("All the cars are red.", "Not all the cars are red."),
        ("Nobody is paddling.", "Somebody is paddling."),
        ("No dog is barking.", "A dog is barking."),
        ("There are no boats on the lake.", "There are some boats on the lake."),
        ("Some girls walking home.", "No girls are walking home."),
    ],
)
def test_quantifier_change(bench, hypothesis, premise):
    assert bench.apply(change_quantifier, hypothesis) == premise
    assert bench.premise(CONTRADICTION, hypothesis, chance=1.0) == premise


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ("Some men are not running.", "quantified_subject"),
        ("The child might be asleep.", "hedged"),
        ("A man sings or a woman dances.", "alternatives"),
        ("They are not home yet.", "needs_its_negation"),
        ("There is a cat and a dog.", "tangled_scope"),
    ],
)
def test_where_not_would_not_contradict_the_whole_sentence_is_denied(bench, hypothesis, reason):
    with pytest.raises(Refusal, match=reason):
        bench.apply(negate, hypothesis)
    denial = f"It is not true that {hypothesis[0].lower()}{hypothesis[1:]}"
    assert bench.apply(deny_whole, hypothesis) == bench.premise(CONTRADICTION, hypothesis) == denial


@pytest.mark.parametrize(
    ("hypothesis", "premise"),
    [
        ("There is a gate by the barn.", "There is no gate by the barn."),
        ("The man is painting a fence.", "The _ man is not painting a fence."),
        ("Dogs are chasing a car.", "Dogs are not chasing a car."),
        ("A man on a bike is waving.", "A _ man on a bike is not waving."),
    ],
)
def test_no_word_is_inserted_under_negation(bench, hypothesis, premise):
    assert bench.apply(negate, hypothesis, chance=1.0) == premise
