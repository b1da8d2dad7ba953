"""Still poses as arrays: gathering, varying, inventing and summarising them."""
