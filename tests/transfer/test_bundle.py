from tests.support.patterns_to_propose import proved
from wellworn.entries.render import written
from wellworn.transfer.bundle import shared


def test_a_step_that_the_format_has_no_field_for_is_exported_as_it_is_written():
    recipe = proved("Add an exporter", ["app/registry.py", "README.md"])
    part = recipe.steps[1].but(generated=True, partly=True, made_with="make docs")
    exported = shared(written(recipe.but(steps=(recipe.steps[0], part)), recipe.id))
    assert (exported.steps, "regenerate the marked part of `README.md`" in exported.text) == ((), True)
