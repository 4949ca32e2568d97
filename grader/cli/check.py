import click


@click.command()
def check() -> None:
    """Check one submission."""
