"""Sphinx settings."""

import skmodelsel

project = "skmodelsel"
release = skmodelsel.__version__
html_title = f"{project} {release}"
html_theme = "pydata_sphinx_theme"
html_show_copyright = False
html_show_sourcelink = False
html_sidebars = {"changelog": [], "contributing": [], "benchmarks": []}

extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autosummary",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build", "examples", "sg_execution_times.rst"]
templates_path = ["_templates"]
autodoc_typehints = "none"
html_theme_options = {"secondary_sidebar_items": []}
myst_heading_anchors = 2
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "examples",
    "gallery_dirs": "gallery",
    "within_subsection_order": "FileNameSortKey",
    "download_all_examples": False,
    "remove_config_comments": True,
    "write_computation_times": False,
}
