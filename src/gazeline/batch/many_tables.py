"""Tracking recordings into a table each, skipping those that an earlier run finished."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gazeline.batch.inputs import fault_line, results_or_fault
from gazeline.batch.progress import Progress
from gazeline.batch.quality import QualityMeter, RecordingQuality, SummaryRow, write_summary
from gazeline.batch.receipts import SUMMARY_NAME, Receipt, assign_tables, fitted_profile_path
from gazeline.batch.recordings import CalibrationFiles, Recording
from gazeline.batch.settings import ASSUMED_CAMERA_NOTE, Settings
from gazeline.files import refuse_to_overwrite
from gazeline.jobs import run_jobs
from gazeline.outputs.formats import Format
from gazeline.outputs.table import files_written, open_table
from gazeline.results import FrameResult
from gazeline.screen.profile import load_profile, save_profile


@dataclass(frozen=True)
class _Job:
    number: int
    recording: Recording
    receipt: Receipt


def track_to_folder(
    recordings: Sequence[Recording],
    folder: Path,
    progress: Progress,
    *,
    manifest: Path | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> int:
    """Returns how many recordings failed. A study from a `manifest` also gets its quality summary."""
    receipts = assign_tables(recordings, folder)
    every_job = [_Job(number, *pair) for number, pair in enumerate(zip(recordings, receipts, strict=True))]
    _refuse_to_overwrite(every_job, folder, manifest)
    rows = {
        job.number: _summary_row(job, job.receipt.quality, [])
        for job in every_job
        if job.receipt.vouches_for(job.recording, folder)
    }
    waiting = [job for job in every_job if job.number not in rows]
    if cluster or jobs > 1:
        waiting.sort(key=_size_bytes, reverse=True)  # A long one that began last would keep the rest waiting.
    if cluster:
        waiting = [replace(job, recording=job.recording.absolute()) for job in waiting]
    jobs = min(jobs, max(len(waiting), 1))
    work = partial(
        _track, folder.absolute() if cluster else folder, None if cluster or jobs > 1 else progress
    )
    progress.inputs = len(waiting)
    with closing(run_jobs(work, waiting, jobs=jobs, cluster=cluster)) as outcomes:
        for job, result, error in outcomes:
            quality, faults = result or (None, [fault_line(str(job.recording.path), error)] if error else [])
            if quality and quality.frames and job.recording.settings.assumes_camera:
                progress.say(ASSUMED_CAMERA_NOTE)
            for fault in faults:
                progress.say(fault)
            rows[job.number] = _summary_row(job, quality, faults)
            progress.finished()
    if manifest:
        write_summary(folder / SUMMARY_NAME, (rows[number] for number in sorted(rows)))
    if any(each.settings.format == Format.BIDS for each in recordings):
        from gazeline.outputs.bids import describe_dataset

        describe_dataset(folder)
    failed = sum(bool(row.problem) for row in rows.values())
    if len(recordings) > 1 or not failed:
        skipped = len(recordings) - len(waiting)
        progress.say(
            f"{folder}: {len(waiting) - failed} done, {skipped} skipped as finished, {failed} with faults"
        )
    return failed


def _size_bytes(job: _Job) -> int:
    return sum(each.path.stat().st_size for each in job.recording.inputs if each.path.is_file())


def _summary_row(job: _Job, quality: RecordingQuality | None, faults: list[str]) -> SummaryRow:
    quality = quality or RecordingQuality()
    table = job.receipt.table if quality.frames else ""
    return SummaryRow(
        job.recording.participant, str(job.recording.path), table, "; ".join(faults[:3]), quality
    )


def _refuse_to_overwrite(jobs: Sequence[_Job], folder: Path, manifest: Path | None) -> None:
    inputs, outputs = [manifest], [manifest and folder / SUMMARY_NAME]
    for job in jobs:
        recording, table = job.recording, folder / job.receipt.table
        inputs += [*recording.files, *recording.settings.files]
        outputs += [
            *files_written(table, recording.settings.format),
            *(each.overlay for each in recording.inputs),
        ]
        outputs.append(fitted_profile_path(table) if recording.calibration else None)
    refuse_to_overwrite(outputs, inputs)


def _track(folder: Path, progress: Progress | None, job: _Job) -> tuple[RecordingQuality, list[str]]:
    recording, settings, path = job.recording, job.recording.settings, folder / job.receipt.table
    # Taken first, so that a file which changes while it is read is tracked again next time.
    fingerprint = recording.fingerprint()
    owner, name = job.receipt.owner, job.receipt.table
    Receipt(owner, name).save(folder)
    if recording.calibration:
        settings = _calibrated(settings, recording.calibration, fitted_profile_path(path))
    profile = load_profile(settings.profile) if settings.profile else None
    meter, faults = QualityMeter(profile), []
    with (
        open_table(path, settings.format, rate_hz=settings.rate_hz, profile=profile) as table,
        closing(results_or_fault(recording.inputs, settings)) as events,
    ):
        for event in events:
            if isinstance(event, FrameResult):
                table.write(event)
                meter.write(event)
                if progress:
                    progress.reached(event)
            elif event:
                faults.append(event)
    quality = meter.quality()
    if not faults:
        Receipt(owner, name, fingerprint, path.stat().st_size, recording.overlays, quality).save(folder)
    return quality, faults


def _calibrated(settings: Settings, files: CalibrationFiles, path: Path) -> Settings:
    from gazeline.recorded_calibration import collect_calibration

    calibration = collect_calibration(
        files.recording,
        files.targets,
        files.screen,
        model=settings.model,
        camera=settings.camera,
        mirrored=settings.mirrored,
        threads=settings.threads,
    )
    save_profile(calibration.fit(), path)
    return replace(settings, profile=path)
