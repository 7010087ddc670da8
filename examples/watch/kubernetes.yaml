# `akash-sim watch` beside the provider. Put in your own image, built from the Dockerfile here.
# The account can read no Secret and change nothing.
apiVersion: v1
kind: ServiceAccount
metadata: {name: akash-sim-watch, namespace: akash-services}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: akash-sim-watch}
rules:
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: akash-sim-watch}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: akash-sim-watch}
subjects:
  - {kind: ServiceAccount, name: akash-sim-watch, namespace: akash-services}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: akash-sim-watch, namespace: akash-services}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [list]}
  - {apiGroups: [apps], resources: [statefulsets, deployments], verbs: [list]}
  - {apiGroups: [""], resources: [services/proxy], resourceNames: ["operator-inventory:rest"], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: akash-sim-watch, namespace: akash-services}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: akash-sim-watch}
subjects:
  - {kind: ServiceAccount, name: akash-sim-watch, namespace: akash-services}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: akash-sim-watch, namespace: akash-services}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: akash-sim-watch}
  template:
    metadata:
      labels: {app.kubernetes.io/name: akash-sim-watch}
    spec:
      serviceAccountName: akash-sim-watch
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: watch
          image: akash-sim
          imagePullPolicy: IfNotPresent
          args: [watch, --kube, --timeout=10, --listen=0.0.0.0:9754]
          env:
            - {name: HOME, value: /tmp}  # for kubectl's cache
          ports:
            - {name: metrics, containerPort: 9754}
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            initialDelaySeconds: 10
            timeoutSeconds: 10
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 1Gi}  # kubectl holds the whole list of pods
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: akash-sim-watch
  namespace: akash-services
  labels: {app.kubernetes.io/name: akash-sim-watch}
  annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9754"}
spec:
  selector: {app.kubernetes.io/name: akash-sim-watch}
  ports:
    - {name: metrics, port: 9754, targetPort: metrics}
