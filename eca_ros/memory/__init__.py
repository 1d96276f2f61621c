"""What both architectures remember and plan with.

`places` is the papers' egocentric memory, moved by the learned `geometry` of each interaction.
`utility` bounds a memory by forgetting what is of least use. `value_iteration` plans in steps.
"""
