"""A long command on several lines, which a shell reads as one."""

import re

_WORD = r"""(?:"[^"]*"|'[^']*'|[^\s"'])+"""
# An option stays on one line with its value.
_PIECE = rf"--?[a-z][\w-]* (?!--?[a-z]){_WORD}|{_WORD}|\S+"


def continued(command: str, width: int) -> list[str]:
    """Each line but the last ends with a backslash. No argument is split."""
    if len(command) <= width:
        return [command]
    first, *rest = re.findall(_PIECE, command)
    lines = [first]
    for piece in rest:
        if len(f"{lines[-1]} {piece} \\") <= width:
            lines[-1] += f" {piece}"
        else:
            lines[-1] += " \\"
            lines.append(f"  {piece}")
    return lines
