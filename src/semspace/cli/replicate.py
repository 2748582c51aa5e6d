"""`semspace replicate`: one subcommand for each paper."""

from cyclopts import App

app = App(name="replicate", help="Run a paper's studies again, published beside measured.")
app.command(
    "semspace.cli.landauer:landauer1997", name="landauer1997", help="The studies of LSA, on your corpus."
)
app.command("semspace.cli.frank:frank2009", name="frank2009", help="The studies of the intentional model.")
