"""Builds a message, edits a copy, and takes it through each format."""

from frozenpb import JsonFormat
from generated.tensorflow.core.util.event_fpb import Event, SessionLog


def main() -> None:
    status = SessionLog.SessionStatus
    log = SessionLog.newBuilder().setStatus(status.START).setMsg("up").build()
    started = Event.newBuilder().setStep(7).setSessionLog(log).build()
    print(f"As text:\n{started}")

    builder = started.toBuilder().setStep(8)
    builder.getSessionLogBuilder().setStatus(status.STOP).clearMsg()
    print(f"An edited copy: {builder.build()!r}")

    data = started.toByteArray()
    print(f"The original's bytes: {data.hex(' ')}")
    print(f"Parsed back, as a dict key: {({started: 'found'})[Event.parseFrom(data)]}")
    print(f"As JSON: {JsonFormat.printer().print(started)}")


if __name__ == "__main__":
    main()
