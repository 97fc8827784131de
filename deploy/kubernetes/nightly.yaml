apiVersion: v1
kind: ConfigMap
metadata:
  name: muddypoint
data:
  muddypoint.toml: |
    inputs = ["s3://example-bucket/inbox"]
    store = "s3://example-bucket/store"
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: muddypoint-nightly
spec:
  schedule: "15 4 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 43200
      backoffLimit: 2
      podFailurePolicy:
        rules:
          # A wrong config (2) or an unusable file or address (3) needs a person, not another try.
          - action: FailJob
            onExitCodes: {containerName: nightly, operator: In, values: [2, 3]}
      template:
        metadata:
          labels: {app: muddypoint, part: nightly}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          containers:
            - name: nightly
              image: example.invalid/muddypoint:0.1.0
              command: [muddypoint, nightly, /etc/muddypoint/muddypoint.toml]
              envFrom:
                # MUDDYPOINT_KEY, the bucket's credentials and any MUDDYPOINT_SMTP_PASSWORD.
                - secretRef: {name: muddypoint}
              resources:
                requests: {cpu: "1", memory: 2Gi}
                limits: {memory: 4Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: config, mountPath: /etc/muddypoint, readOnly: true}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: config, configMap: {name: muddypoint}}
            - {name: tmp, emptyDir: {}}
