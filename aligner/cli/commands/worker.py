from aligner.cli.console import say


def worker() -> None:
    """Run the service's jobs apart from it. Any number of workers may share one ALIGNER_HOME."""
    import signal
    from importlib import import_module
    from threading import Event

    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say("Waiting for jobs.")
    import_module("aligner.jobs.workers.worker").work(stop)
