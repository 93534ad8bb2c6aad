"""Each exercise of the lessons against its check. `python tests/mutants.py` is the long form."""

import random
import re
from itertools import groupby

import pytest
from exercises import EXERCISES, MISTAKES, compiled, edited
from mutants import judged, mutants

import gdviz as gd

every = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.title)
EDITS = [
    pytest.param(check, name, edit, id=f"{check}-{name}")
    for check, named in MISTAKES.items()
    for name, edits in named.items()
    for edit in edits
]


def test_the_exercises_of_each_lesson_climb():
    by_lesson = {n: [e.kind for e in some] for n, some in groupby(EXERCISES, lambda e: e.title[:2])}
    assert list(by_lesson) == [f"{n:02}" for n in range(1, 17) if n != 10]
    for kinds in by_lesson.values():
        assert re.fullmatch("fill( write){1,2} mend", " ".join(kinds))


@every
def test_what_is_given_fails_and_the_solution_passes(exercise):
    check = getattr(gd.check, exercise.check)
    given, solved = check(compiled(exercise.given)), check(compiled(exercise.solution))
    assert (given.passed, given.attempted) == (False, exercise.kind == "mend")
    assert ("Hint: " in given.message) == (exercise.kind == "mend")
    assert solved.passed and "\n" not in solved.message


@every
def test_after_a_pass_the_learners_function_follows_a_slider(exercise):
    calls, solution = [], compiled(exercise.solution)
    feedback = getattr(gd.check, exercise.check)(lambda *given: calls.append(1) or solution(*given))
    calls.clear()
    scene = feedback.figure().scene
    slider = scene.sliders[0]
    ends = [scene.table(scene.values | {slider.name: slider.stops[end]}) for end in (0, -1)]
    assert calls and not any(table.error for table in ends)
    assert str(ends[0].columns) != str(ends[1].columns)


@pytest.mark.parametrize(("check", "name", "edit"), EDITS)
def test_each_known_mistake_is_named(check, name, edit):
    assert getattr(gd.check, check)(compiled(edited(check, edit), C=1.7)).mistake == name


@every
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_no_mutant_passes_or_is_misnamed(exercise):
    all_of_them = mutants(exercise.solution)
    some = random.Random(0).sample(all_of_them, min(15, len(all_of_them)))
    verdicts = {source: judged(exercise, source) for source in some}
    assert {source: said for source, said in verdicts.items() if "FALSE" in said} == {}
    assert set(verdicts.values()) != {"same"}
