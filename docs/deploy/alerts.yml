# Health is judged by the view alarms. These rules pass its verdict on, and notice when no verdict arrives.
groups:
  - name: minlog2-cleanup
    rules:
      - alert: MinLog2CleanupAlarm
        expr: minlog2_cleanup_alarm == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.alarm }} {{ $labels.cleanup_job }} {{ $labels.table }}"
          description: Run "minlog2-cleanup alarm" for the cause, the next step and the owner.
      - alert: MinLog2CleanupUnwatched
        expr: absent(minlog2_cleanup_up == 1)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: No metrics arrive from minlog2-cleanup, or it cannot read its database.
      # A text file is written by a run, so it cannot report that the runs have stopped.
      - alert: MinLog2CleanupNotRunning
        expr: time() - max by (cleanup_job) (minlog2_cleanup_last_run_timestamp_seconds) > 26 * 3600
        labels:
          severity: warning
        annotations:
          summary: "No {{ $labels.cleanup_job }} run has ended for 26 hours."
