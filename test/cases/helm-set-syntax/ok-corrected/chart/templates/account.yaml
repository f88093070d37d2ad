apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  annotations: {{ toJson .Values.annotations }}
