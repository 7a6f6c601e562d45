"""Indexing on a Ray cluster, which each test starts for itself on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.index.street import BlockVision, contents
from tracer_core.model.errors import TracerError
from tracer_core.model.tracks import Scope
from tracer_core.workflow.indexing import index_on_cluster

DRIVER = """
import sys
from pathlib import Path
from tests.index.test_cluster import DiesOnce, Scope, index_on_cluster
from tracer_core.site.store import Site
index_on_cluster(Site.open(Path(sys.argv[1])), Scope(), "blocks", sys.argv[2], load=DiesOnce)
"""


class DiesOnce(BlockVision):
    """Ends the first worker to use it, in the middle of a piece."""

    def detect(self, frames):
        mark = Path.home() / "died"
        if self.frames_detected == 20 and not mark.exists():
            mark.touch()
            os._exit(9)
        return super().detect(frames)


@pytest.fixture
def cluster():
    """Its address, and the environment that keeps Ray on this machine."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # The folder's path is short, for the sockets in it.
    with tempfile.TemporaryDirectory() as home, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        # Without this file Ray asks cloud metadata addresses, even with usage reporting off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        env = os.environ | {
            "HOME": home,
            "USERPROFILE": home,
            "RAY_TMPDIR": home,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTHONUNBUFFERED": "1",
            "RAY_USAGE_STATS_ENABLED": "0",
            # Ray reports even that reporting is off.
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}/",
            "no_proxy": "*",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback; no look for another address
        }
        options = (
            f"start --head --block --node-ip-address=127.0.0.1 --port={port} --num-cpus=1 "
            "--num-gpus=0 --object-store-memory=100000000 --include-dashboard=false "
            "--disable-usage-stats"
        )
        command = [shutil.which("ray", path=sysconfig.get_path("scripts")), *options.split()]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as head:
            try:
                assert any("Ray runtime started" in line for line in head.stdout)
                yield f"127.0.0.1:{port}", env
            finally:
                head.terminate()
                head.communicate()


def test_a_cluster_that_loses_a_worker_gives_the_tracks_of_one_process(cluster, unindexed, indexed):
    address, env = cluster
    driver = [sys.executable, "-c", DRIVER, unindexed.site.folder, address]
    done = subprocess.run(driver, env=env, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert Path(env["HOME"], "died").exists()
    assert contents(unindexed.tracks()) == contents(indexed.tracks())


def test_without_ray_the_message_says_how_to_install_it(unindexed, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    with pytest.raises(TracerError, match=r"pip install 'tracer\[ray\]'"):
        index_on_cluster(unindexed.site, Scope(), "blocks", "127.0.0.1:1")


def test_an_address_where_no_cluster_runs_is_refused(unindexed, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace())  # it must not get as far as Ray
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    with socket.socket() as deaf, pytest.raises(TracerError, match="Cannot join a Ray cluster"):
        deaf.bind(("127.0.0.1", 0))
        index_on_cluster(unindexed.site, Scope(), "blocks", f"127.0.0.1:{deaf.getsockname()[1]}")
