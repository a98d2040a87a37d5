# CronJob, or CronWorkflow for Argo Workflows 3.6 or later.
kind: CronJob

# A job is called PREFIX-GDPR-NAME-JOB, in at most 50 characters. The prefix has 2 to 4 letters.
prefix: ML
name: minlog2

# Built from docs/deploy/Dockerfile.
image: minlog2-cleanup:latest

# An existing Secret, mounted at /etc/minlog2-cleanup. It holds minlog2-cleanup.properties,
# and the password and CA files that those properties name.
secretName: minlog2-cleanup

# Argo needs an account that may report the results of its tasks.
serviceAccountName: default

# There is no switch that turns a job off: "minlog2-cleanup pause" does that, and records the reason.
timeZone: Europe/Copenhagen
jobs:
  timebased:
    schedule: "*/5 * * * *"
  deceased:
    schedule: "2-59/5 * * * *"

# Tries after a failed run. Exit code 2, for wrong settings, is not retried.
retries: 2
# For all tries together. Keep it well above the budget.
deadlineSeconds: 240

resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 128Mi}
