{{- if not (has .Values.kind (list "CronJob" "CronWorkflow")) }}{{ fail "kind must be CronJob or CronWorkflow" }}{{ end }}
{{- if eq .Values.kind "CronJob" }}
{{- range $job, $own := .Values.jobs }}
{{- $context := dict "Values" $.Values "Release" $.Release "job" $job }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "cleanup.metadata" $context | nindent 2 }}
spec:
  schedule: {{ $own.schedule | quote }}
  timeZone: {{ $.Values.timeZone | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: {{ $.Values.deadlineSeconds | int }}
      backoffLimit: {{ $.Values.retries | int }}
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [2]}
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          {{- include "cleanup.pod" $context | nindent 10 }}
          containers:
            - name: runner
              {{- include "cleanup.container" $context | nindent 14 }}
{{- end }}
{{- end }}
