from mdw.api.planning import plan_training
from mdw.ui import view
from mdw.ui.components.baselines import with_quick_baselines
from mdw.ui.components.dataset_picker import dataset_picker, open_dataset, task_picker
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import open_runs, own_runs
from mdw.ui.components.settings import model_picker, settings_row
from mdw.ui.components.widgets import heading, mistakes_as_sentences
from mdw.ui.train import other_settings_note, results

with (controls := heading("Train")):
    source = dataset_picker(networks_too=True, width=165)

dataset, asked_for = None, []
with mistakes_as_sentences():  # stored runs open even when their dataset has gone
    dataset = open_dataset(source)
    with controls:
        task = task_picker([dataset])
        models = model_picker(data=[dataset], task=task)
        values = settings_row(["layers"] if task == "graph" else [], [dataset], models, task)
    plan = plan_training(dataset, models, **values)
    if ids := start_button(controls, "Train", with_quick_baselines(plan)):
        view.put(runs=ids[: len(models)], run=None, results=None)
    asked_for = plan.runs

if runs := open_runs(view.get_list("runs")):
    other_settings_note(runs, asked_for)
results(runs or own_runs(asked_for), dataset)
