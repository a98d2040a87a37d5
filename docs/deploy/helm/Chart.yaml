apiVersion: v2
name: minlog2-cleanup
description: Runs the two cleanup jobs as Kubernetes CronJobs or Argo CronWorkflows.
version: 2.0.0
