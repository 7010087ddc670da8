"""What is deployed, as the Kubernetes objects of Akash's charts show it."""
