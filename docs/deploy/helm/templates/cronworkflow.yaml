{{- if eq .Values.kind "CronWorkflow" }}
{{- range $job, $own := .Values.jobs }}
{{- $context := dict "Values" $.Values "Release" $.Release "job" $job }}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  {{- include "cleanup.metadata" $context | nindent 2 }}
spec:
  schedules: [{{ $own.schedule | quote }}]
  timezone: {{ $.Values.timeZone | quote }}
  concurrencyPolicy: Forbid
  workflowSpec:
    entrypoint: run
    activeDeadlineSeconds: {{ $.Values.deadlineSeconds | int }}
    {{- include "cleanup.pod" $context | nindent 4 }}
    templates:
      - name: run
        retryStrategy:
          limit: {{ $.Values.retries | quote }}
          retryPolicy: Always
          expression: asInt(lastRetry.exitCode) != 2
          backoff: {duration: 10s, factor: 2}
        container:
          {{- include "cleanup.container" $context | nindent 10 }}
{{- end }}
{{- end }}
