AWSTemplateFormatVersion: "2010-09-09"
Description: One host name of askback, in front of one Function URL.

Parameters:
  Name:
    Type: String
  FunctionUrl:
    Type: String
  OriginSecretArn:
    Type: String
  CertificateArn:
    Type: String
  HostedZoneId:
    Type: String
    Default: ""

Conditions:
  MakesRecords: !Not [!Equals [!Ref HostedZoneId, ""]]

Resources:
  # It has no origin access control, which would need each POST to carry its own hash.
  Distribution:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        Aliases: [!Ref Name]
        HttpVersion: http2
        IPV6Enabled: true
        ViewerCertificate:
          AcmCertificateArn: !Ref CertificateArn
          MinimumProtocolVersion: TLSv1.2_2021
          SslSupportMethod: sni-only
        Origins:
          - Id: function
            DomainName: !Select [2, !Split ["/", !Ref FunctionUrl]]
            CustomOriginConfig:
              OriginProtocolPolicy: https-only
              OriginSSLProtocols: [TLSv1.2]
              OriginReadTimeout: 60 # The default would cut a call that waits for 45 s.
            OriginCustomHeaders:
              - HeaderName: x-askback-origin-secret
                HeaderValue: !Sub "{{resolve:secretsmanager:${OriginSecretArn}}}"
        DefaultCacheBehavior:
          TargetOriginId: function
          ViewerProtocolPolicy: redirect-to-https
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
          CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # CachingDisabled
          # AllViewerExceptHostHeader, which also brings CloudFront-Viewer-Address.
          OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
        # Errors have a lifetime of their own, of 10 s.
        CustomErrorResponses:
          - { ErrorCode: 404, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 414, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 500, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 501, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 502, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 503, ErrorCachingMinTTL: 0 }
          - { ErrorCode: 504, ErrorCachingMinTTL: 0 }

  # Z2FDTNDATAQYW2 is the zone of every distribution.
  Ipv4Record:
    Type: AWS::Route53::RecordSet
    Condition: MakesRecords
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref Name
      Type: A
      AliasTarget: { HostedZoneId: Z2FDTNDATAQYW2, DNSName: !GetAtt Distribution.DomainName }

  Ipv6Record:
    Type: AWS::Route53::RecordSet
    Condition: MakesRecords
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref Name
      Type: AAAA
      AliasTarget: { HostedZoneId: Z2FDTNDATAQYW2, DNSName: !GetAtt Distribution.DomainName }

Outputs:
  Url:
    Value: !Sub https://${Name}/
  Target:
    Value: !GetAtt Distribution.DomainName
