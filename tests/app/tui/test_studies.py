"""The Studies screen."""

from pathlib import Path

from piloting import running


async def test_a_study_fills_its_grid_and_leads_to_its_failed_champions(no_figures):
    Path("plan.toml").write_text('task = "classification"\nruns = 4\ngenerations = 6\nsearch = ["tuned", "paper"]')
    async with running() as user:
        await user.press("5")
        await user.sees("Press n", "^p palette")
        await user.press("o")
        await user.sees("The study's folder")  # with no study to list, it asks at once
        await user.press("escape")
        await user.answer("n", plan="plan.toml")
        await user.sees("8/8 runs · done", "A trees div tuned", "B trees div paper")
        await user.press("enter")
        await user.sees("failed ones are first")
        await user.press("enter")
        await user.sees("✗ fails")


async def test_a_key_that_no_cell_reads_is_named(light_studies):
    Path("plan.toml").write_text('task = "recall"\nruns = 1\ngenerations = 1\npasses = 3')
    async with running() as user:
        await user.press("5")
        await user.answer("n", plan="plan.toml")
        await user.sees("passes = 3")


async def test_a_narrow_grid_tells_its_cells_apart(light_studies):
    Path("plan.toml").write_text(
        'task = "classification"\nnoise = [0.5, 0.125]\nruns = 1\ngenerations = 1\nsearch = "as-published"'
    )
    async with running() as user:
        await user.press("5")
        await user.sees("Press n", "^p palette")
        await user.press("o")
        await user.sees("The study's folder")  # with no study to list, it asks at once
        await user.press("escape")
        await user.answer("n", plan="plan.toml")
        await user.sees("2/2 runs · done", "noise 0.5", "noise 0.125", "✓/?/✗", "solved  success")


async def test_cells_of_choosing_teams_show_their_success_their_memories_and_what_the_dots_are(light_studies):
    Path("plan.toml").write_text('task = "reverse-string"\nruns = 2\nevaluations = 20000')
    async with running() as user:
        await user.press("5", "t")
        await user.sees("No study is open")
        await user.press("o")
        await user.sees("The study's folder")  # with no study to list, it asks at once
        await user.press("escape")
        await user.answer("n", plan="plan.toml")
        await user.sees("2/2 runs · done", "100.0 ± 0.0", "dots: A ± 1 SD")
        for key, text in [("x", "not running"), ("r", "No run is missing")]:
            await user.press(key)
            await user.sees(text)
        await user.press("enter")
        await user.sees("100% of 1,000 episodes", "stack")
        await user.press("enter")
        await user.sees("stack.push(symbol)", "100% of 1,000 episodes")


async def test_the_tables_of_a_study_of_forecasts_are_read_in_the_app(light_studies):
    Path("plan.toml").write_text('task = "sunspots"\nruns = 2\ngenerations = 1')
    async with running() as user:
        await user.press("5")
        await user.answer("n", plan="plan.toml")
        await user.sees("2/2 runs · done")
        await user.press("t")
        await user.sees("Forecasts. NMSE on the training period", "runs above 1 0/2")
