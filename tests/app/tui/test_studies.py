"""The Studies screen."""

from pathlib import Path

from piloting import running


async def test_a_study_fills_its_grid_and_leads_to_its_failed_champions():
    Path("plan.toml").write_text('task = "classification"\nruns = 4\ngenerations = 6\nsearch = ["tuned", "paper"]')
    async with running() as user:
        await user.press("5")
        await user.sees("Press n")
        await user.answer("n", plan="plan.toml")
        await user.sees("8/8 runs · done", "A trees div tuned", "B trees div paper")
        await user.press("enter")
        await user.sees("failed ones are first")
        await user.press("enter")
        await user.sees("✗ fails")


async def test_a_narrow_grid_tells_its_cells_apart():
    Path("plan.toml").write_text(
        'task = "classification"\nnoise = [0.5, 0.125]\nruns = 1\ngenerations = 1\nsearch = "as-published"'
    )
    async with running() as user:
        await user.press("5")
        await user.sees("Press n")
        await user.answer("n", plan="plan.toml")
        await user.sees("2/2 runs · done", "noise 0.5", "noise 0.125", "✓/?/✗")
