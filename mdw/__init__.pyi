from . import models as models
from .api.datasets import delete_dataset as delete_dataset
from .api.datasets import describe_dataset as describe_dataset
from .api.datasets import list_datasets as list_datasets
from .api.datasets import load_dataset as load_dataset
from .api.datasets import rename_dataset as rename_dataset
from .api.datasets import save_dataset as save_dataset
from .api.explainer import ShapleyExplainer as ShapleyExplainer
from .api.exporting import export as export
from .api.inspecting import inspect_graph as inspect_graph
from .api.inspecting import save_inspection as save_inspection
from .api.model_inspection import inspect_model as inspect_model
from .api.paper import check_paper as check_paper
from .api.predicting import predict as predict
from .api.predicting import save_model as save_model
from .api.runs import delete_run as delete_run
from .api.runs import list_runs as list_runs
from .api.runs import load_run as load_run
from .api.training import compare as compare
from .api.training import depth as depth
from .api.training import resume as resume
from .api.training import train as train
from .errors import MDWError as MDWError
from .server.start import serve as serve

__version__: str
