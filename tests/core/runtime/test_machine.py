import pytest

from kibitz.core.runtime import machine

MB = 10**6


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    def make(ours, groups, controller="memory"):
        (tmp_path / "ours").write_text(ours)
        for folder, files in groups.items():
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (tmp_path / folder / f"{controller}.{name}").write_text(f"{content}\n")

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


@pytest.mark.parametrize(
    ("ours", "groups", "cores"),
    [
        ("0::/a/b", {"a": {"max": "250000 100000"}, "a/b": {"max": "max 100000"}}, 3),
        ("5:cpu,cpuacct:/docker/a", {"cpu": {"cfs_quota_us": 50, "cfs_period_us": 100}}, 1),
        ("5:cpu,cpuacct:/", {"cpu": {"cfs_quota_us": -1, "cfs_period_us": 100}}, 8),
    ],
)
def test_cores_follow_a_containers_quota(cgroups, monkeypatch, ours, groups, cores):
    cgroups(ours, groups, "cpu")
    monkeypatch.delenv("KIBITZ_THREADS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: set(range(8)), raising=False)
    monkeypatch.setattr(machine, "_allowed_cores", machine._allowed_cores.__wrapped__)
    assert machine.cores() == cores
