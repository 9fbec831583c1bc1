"""Has the parser load installed plugins before it reads, as they may bring dialects."""

from tfx_opt.pipeline.plugins import load_installed_plugins
from tfx_opt.text.hooks import PLUGIN_LOADERS

PLUGIN_LOADERS.add("installed", load_installed_plugins)
