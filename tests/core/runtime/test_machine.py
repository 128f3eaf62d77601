import pytest

from kibitz.core.runtime import machine

MB = 10**6


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    def make(ours, groups):
        (tmp_path / "ours").write_text(ours)
        for folder, files in groups.items():
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (tmp_path / folder / f"memory.{name}").write_text(f"{content}\n")

    monkeypatch.setattr(machine, "OUR_CGROUPS", tmp_path / "ours")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    return make


def test_the_tightest_cgroup_above_us_counts_less_what_it_uses(cgroups, kibitz):
    statistics = f"anon {50 * MB}\nactive_file {4 * MB}\ninactive_file {6 * MB}"
    cgroups(
        "0::/slurm/job/step\n",
        {
            "slurm": {"max": 900 * MB, "current": 60 * MB, "stat": statistics},
            "slurm/job": {"max": 100 * MB, "current": 60 * MB, "stat": statistics},
            "slurm/job/step": {"max": "max", "current": 60 * MB, "stat": statistics},
        },
    )
    assert machine.free_memory() == 50 * MB
    assert "50 MB is free" in kibitz("shed", "solve", 17).err


def test_a_container_sees_its_own_cgroup_as_the_root(cgroups):
    files = {"limit_in_bytes": 80 * MB, "usage_in_bytes": 30 * MB}
    stat = f"inactive_file 1\ntotal_inactive_file {5 * MB}"
    cgroups("5:cpu,cpuacct:/\n4:memory:/docker/abc\n0::/\n", {"memory": {**files, "stat": stat}})
    assert machine.free_memory() == 55 * MB


def test_cores_follow_the_affinity_unless_set(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0}, raising=False)
    monkeypatch.setattr(machine, "_allowed_cores", machine._allowed_cores.__wrapped__)
    monkeypatch.delenv("KIBITZ_THREADS", raising=False)
    assert machine.cores() == 1
    monkeypatch.setenv("KIBITZ_THREADS", "3")
    assert machine.cores() == 3
