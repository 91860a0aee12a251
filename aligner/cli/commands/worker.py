from aligner.cli.console import say


def worker() -> None:
    """Run the service's jobs apart from it. Any number of workers may share one ALIGNER_HOME."""
    import signal
    from threading import Event

    from aligner.jobs.workers.worker import work

    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say("Waiting for jobs.")
    work(stop)
