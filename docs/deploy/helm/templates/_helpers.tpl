{{/* The name that the platform's rule asks for. Kubernetes takes it in lower case. */}}
{{- define "cleanup.name" -}}
{{- if not (regexMatch "^[A-Za-z]{2,4}$" .Values.prefix) }}{{ fail "prefix must be 2 to 4 letters" }}{{ end }}
{{- $name := printf "%s-GDPR-%s-%s" (upper .Values.prefix) .Values.name .job }}
{{- if gt (len $name) 50 }}{{ fail (printf "%s is longer than 50 characters: shorten name" $name) }}{{ end }}
{{- $name }}
{{- end }}

{{- define "cleanup.metadata" -}}
name: {{ include "cleanup.name" . | lower | quote }}
labels:
  app.kubernetes.io/name: minlog2-cleanup
  app.kubernetes.io/instance: {{ .Release.Name | quote }}
  app.kubernetes.io/component: {{ include "cleanup.name" . | quote }}
{{- end }}

{{- define "cleanup.pod" -}}
serviceAccountName: {{ .Values.serviceAccountName | quote }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
volumes:
  - name: settings
    secret: {secretName: {{ .Values.secretName | quote }}, defaultMode: 0440}
{{- end }}

{{- define "cleanup.container" -}}
image: {{ .Values.image | quote }}
command: [/minlog2-cleanup]
args: [run, {{ .job | quote }}, --config=/etc/minlog2-cleanup/minlog2-cleanup.properties]
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: settings, mountPath: /etc/minlog2-cleanup, readOnly: true}
{{- end }}
