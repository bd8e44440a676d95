"""The browser workbench's Python side. Its script only edits text, and draws what is sent to it.

`session.py` answers the script. A study's text is the only thing that is kept: each tab builds
from it a form, whose fields know how to change the text, and blocks of answers. `fields.py` and
`blocks.py` have the shapes of those, which `workbench/src/shapes.ts` repeats for the script.
"""
